//! Reads YAML that may be hostile.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Parses a file of ddset's own. An error comes with its offset.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, (usize, String)> {
    serde_yaml::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| (error.location().map_or(0, |place| place.index()), error.to_string()))
}

/// Refuses a file of a later format than `newest`, whatever else it holds.
pub fn check_format(text: &str, newest: u32) -> Result<(), String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match from_str(text) {
        Ok(Versioned { format }) if format > newest => Err(format!("has format {format}, which needs a newer ddset")),
        _ => Ok(()),
    }
}
