//! Times the encoder alone, and these cores' peak rate of 8-bit products, for `bench/speed.py`.
//!
//! Usage: `speed WORDS.json`, where the file holds a list of sentences, each a list of words.

use std::{error::Error, fs, time::Instant};

use birole_encoder::{Adapters, Description, Encoder};
use birole_learn::Precision;
use rayon::prelude::*;

/// The sentences of one call, as in the pipeline.
const GROUP: usize = 32;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a JSON file of sentences")?;
    let sentences: Vec<Vec<String>> = serde_json::from_slice(&fs::read(path)?)?;
    let sentences: Vec<&[String]> = sentences.iter().map(Vec::as_slice).collect();
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../birole/model/model.json"))?;
    let base: Description = serde_json::from_value(manifest["pretrained"].clone())?;
    let encoder = Encoder::open(&birole_encoder::fetch(&base, &|_| ())?, &base, &Adapters::default(), Precision::Int8)?;

    let start = Instant::now();
    sentences.par_chunks(GROUP).with_max_len(1).try_for_each(|group| encoder.encode(group, &[base.depth]).map(drop))?;
    let seconds = start.elapsed().as_secs_f64();

    let rows: usize = sentences.iter().map(|words| encoder.cut(words).word_of.len() + 2).sum();
    let products = rows * base.depth * 12 * encoder.width().pow(2);
    let peak: Option<f64> = rayon::broadcast(|_| peak()).into_iter().sum();
    println!("{}", serde_json::json!({"seconds": seconds, "products": products, "peak": peak}));
    Ok(())
}

/// One thread's products a second, with all operands in registers. Known only for x86.
#[allow(unsafe_code)]
fn peak() -> Option<f64> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::{asm, is_x86_feature_detected};

        const ROUNDS: u64 = 100_000_000;
        let (wide, start) = (is_x86_feature_detected!("avx512vnni"), Instant::now());
        macro_rules! twelve_times {
            ($instruction:literal) => {
                // SAFETY: the instruction was found, and the loop touches only registers that a call may change.
                unsafe {
                    asm!("2:", ".irp n,0,1,2,3,4,5,6,7,8,9,10,11", $instruction, ".endr", "dec rax", "jnz 2b",
                        inout("rax") ROUNDS => _, clobber_abi("sysv64"))
                }
            };
        }
        if wide {
            twelve_times!(r"vpdpbusd zmm\n, zmm14, zmm15");
        } else if is_x86_feature_detected!("avx2") {
            twelve_times!(r"vpmaddubsw ymm\n, ymm14, ymm15");
        } else {
            return None;
        }
        Some((ROUNDS * 12 * if wide { 64 } else { 32 }) as f64 / start.elapsed().as_secs_f64())
    }
    #[cfg(not(target_arch = "x86_64"))]
    None
}
