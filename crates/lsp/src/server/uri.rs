//! From the protocol's addresses to paths, and back.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Returns the path of a `file:` address.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = percent_decode_str(path).decode_utf8().ok()?;
    Some(match host {
        "" | "localhost" if cfg!(windows) => path.trim_start_matches('/').replace('/', "\\").into(),
        "" | "localhost" => path.as_ref().into(),
        _ => format!("//{host}{path}").into(),
    })
}

pub fn from_path(path: &Path) -> String {
    let mut text = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        // A resolved path has a prefix that no editor knows.
        text = text.replace("\\\\?\\UNC\\", "\\\\").replace("\\\\?\\", "").replace('\\', "/");
    }
    let start = if text.starts_with("//") {
        ""
    } else if text.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{start}{}", percent_encode(text.as_bytes(), ESCAPED))
}
