//! The command's allocator.

use libmimalloc_sys::{mi_option_set, mi_option_t};

/// The system's allocator hands large matrices back to the kernel, and pays for each page again in the next batch.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc's `mi_option_purge_delay`, which its bindings do not name.
const PURGE_DELAY: mi_option_t = 15;

/// Hands memory back once it has been free for 50 ms. mimalloc's own second keeps the leavings of many batches, which
/// are a quarter of the small model's peak. Call it before any thread starts.
#[expect(unsafe_code)]
pub(crate) fn return_memory_soon() {
    // SAFETY: it stores a number in a table of options, which no other thread of ours reads yet.
    unsafe { mi_option_set(PURGE_DELAY, 50) }
}
