//! Reads YAML that may be hostile.

use serde::de::DeserializeOwned;

/// Parses a file of ddset's own. An error comes with its offset.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, (usize, String)> {
    serde_yaml::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| (error.location().map_or(0, |place| place.index()), error.to_string()))
}
