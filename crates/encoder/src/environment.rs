//! The environment variables that the model hub's own tools honour.

use std::{env, fs, path::PathBuf};

/// A variable's value, unless it is unset or empty.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether a variable is switched on.
pub(crate) fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()))
}

/// A variable's path. A `.env` file or a container's settings leave `~` and `$NAME` in it for the program to expand.
fn path(name: &str) -> Option<PathBuf> {
    let given = env::var_os(name).filter(|value| !value.is_empty())?;
    let home = || env::home_dir()?.into_os_string().into_string().ok();
    let expanded =
        given.to_str().map(|text| shellexpand::full_with_context_no_errors(text, home, variable).into_owned());
    Some(expanded.map_or(given.into(), PathBuf::from))
}

fn hub_home() -> PathBuf {
    let caches = || path("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
    path("HF_HOME").unwrap_or_else(|| caches().join("huggingface"))
}

/// The folder that holds each cached model's.
pub(crate) fn cache() -> PathBuf {
    path("HF_HUB_CACHE").or(path("HUGGINGFACE_HUB_CACHE")).unwrap_or_else(|| hub_home().join("hub"))
}

/// The user's token: from a variable, or else from the file that logging in leaves.
pub(crate) fn token() -> Option<String> {
    let stored = || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| hub_home().join("token"))).ok();
    let trimmed = |token: String| Some(token.trim().to_string()).filter(|token| !token.is_empty());
    let given = ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"].into_iter().find_map(|name| trimmed(variable(name)?));
    given.or_else(|| trimmed(stored()?)).filter(|_| !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"))
}
