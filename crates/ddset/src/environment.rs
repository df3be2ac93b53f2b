//! What a text may give away of the user's machine: the values of variables, and the home folder.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use ddset_grammar::is_word_byte;
use ddset_oracle::find_program;

/// What lies here is not the user's own, and is much the same on other machines.
const SYSTEM_FOLDERS: [&str; 10] = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/proc", "/sys", "/nix"];
/// A shorter value is in most texts by chance.
const SHORTEST_VALUE: usize = 4;
/// A value of this length is not there by chance, even inside a word.
const LONG_VALUE: usize = 8;
/// Parts of the names of variables whose values are private, however plain they look.
const PRIVATE_NAMES: [&str; 9] = ["KEY", "TOKEN", "SECRET", "PASS", "PIN", "AUTH", "USER", "LOGNAME", "HOST"];
/// Usual settings, which are also words of messages and programs.
const COMMON_VALUES: &str = "true false none root user test localhost production development disabled standard \
                             critical warning unlimited utf8 x86_64 aarch64 amd64 arm64";
/// A run has its own values of these.
const SET_FOR_EACH_RUN: [&str; 4] = ["PWD", "OLDPWD", "TMPDIR", "_"];

pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

pub(crate) struct Environment {
    /// Those that a shell can name, sorted.
    variables: Vec<(String, Vec<u8>)>,
    /// The values to hide, each with its variable. The longest comes first, since it may hold another.
    private: Vec<(String, Vec<u8>)>,
    home: Option<PathBuf>,
    working_folder: Option<PathBuf>,
}

fn mixes_letters_and_digits(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit) && text.iter().any(u8::is_ascii_alphabetic)
}

fn is_private(name: &str, value: &[u8]) -> bool {
    if value.len() < SHORTEST_VALUE || SET_FOR_EACH_RUN.contains(&name) {
        return false;
    }
    let path = Path::new(OsStr::from_bytes(value));
    let is_common = COMMON_VALUES.split_whitespace().any(|common| value.eq_ignore_ascii_case(common.as_bytes()));
    let is_installed =
        if path.is_absolute() { is_system_path(path) && path.exists() } else { find_program(path.as_ref()).is_some() };
    if is_common || is_installed {
        return false;
    }
    let has_private_name = PRIVATE_NAMES.iter().any(|part| name.to_ascii_uppercase().contains(part));
    has_private_name || value.len() >= LONG_VALUE || mixes_letters_and_digits(value)
}

/// `text` with `new` for each `old` that is not there by chance, as a part of another word.
pub(crate) fn replaced(text: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let may_be_glued = old.len() >= LONG_VALUE;
    let (mut result, mut copied) = (Vec::new(), 0);
    for start in text.find_iter(old) {
        let end = start + old.len();
        let is_glued = text[..start].last().into_iter().chain(text.get(end)).any(|&byte| is_word_byte(byte));
        // A path may follow the letter of an option.
        let follows_option = old.starts_with(b"/") && matches!(text[..start], [.., b'-', _]);
        if may_be_glued || follows_option || !is_glued {
            result.extend(&text[copied..start]);
            result.extend(new);
            copied = end;
        }
    }
    result.extend(&text[copied..]);
    result
}

impl Environment {
    pub(crate) fn current() -> Self {
        let is_identifier = |name: &String| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let (mut variables, mut private) = (Vec::new(), Vec::new());
        for (name, value) in std::env::vars_os() {
            let Some(name) = name.into_string().ok().filter(is_identifier) else { continue };
            variables.push((name, value.into_vec()));
        }
        variables.sort();
        let below_root = |path: Option<PathBuf>| path.filter(|path| path.parent().is_some());
        let home = below_root(std::env::home_dir().map(|home| home.components().collect()));
        let working_folder = below_root(std::env::current_dir().ok());
        for (name, value) in &variables {
            let is_home = home.as_deref() == Some(Path::new(OsStr::from_bytes(value)));
            if !is_home && is_private(name, value) {
                private.push((name.clone(), value.clone()));
            }
        }
        private.extend(home.iter().map(|home| ("HOME".to_owned(), home.as_os_str().as_bytes().to_vec())));
        private.sort_by_key(|(_, value)| Reverse(value.len()));
        Self { variables, private, home, working_folder }
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.variables.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The values to hide, each with its variable. The home folder is one.
    pub(crate) fn private_values(&self) -> &[(String, Vec<u8>)] {
        &self.private
    }

    /// A command to be shared, with `${NAME}` for each private value.
    pub(crate) fn with_names(&self, command: &str) -> String {
        let mut text = command.as_bytes().to_vec();
        for (name, value) in &self.private {
            text = replaced(&text, value, format!("${{{name}}}").as_bytes());
        }
        text.to_str_lossy().into_owned()
    }

    /// Undoes [`Self::with_names`], with the values of this machine.
    pub(crate) fn with_values(&self, command: &str) -> String {
        let mut text = command.to_owned();
        for (name, value) in &self.variables {
            text = text.replace(&format!("${{{name}}}"), &value.to_str_lossy());
        }
        text
    }

    /// Whether a path lies in the home folder or in the working folder.
    pub(crate) fn is_private_path(&self, path: &Path) -> bool {
        self.home.iter().chain(&self.working_folder).any(|folder| path.starts_with(folder))
    }

    /// What a program may print of the private values: each whole, and the keys inside, such as a URL's password.
    pub(crate) fn printed_values(&self) -> Vec<(&str, &[u8])> {
        let mut values: Vec<(&str, &[u8])> = Vec::new();
        for (name, value) in &self.private {
            values.push((name, value));
            if value.starts_with(b"/") {
                continue;
            }
            for part in value.fields_with(|c| c.is_whitespace() || ":/@=&?;,\"'".contains(c)) {
                if part.len() >= LONG_VALUE && part.len() < value.len() && mixes_letters_and_digits(part) {
                    values.push((name, part));
                }
            }
        }
        values.sort_by_key(|(_, value)| Reverse(value.len()));
        values
    }

    /// A text for people, with `.` for the working folder, `~` for the home folder, and `$NAME` for a value.
    pub(crate) fn hidden_in(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        // In a listing of the environment, even a short value is known for what it is.
        for (name, value) in self.variables.iter().filter(|(_, value)| !value.is_empty()) {
            text = replaced(&text, &[name.as_bytes(), b"=", value].concat(), format!("{name}=${name}").as_bytes());
        }
        let mut shortenings: Vec<(&[u8], String)> = Vec::new();
        shortenings.extend(self.working_folder.iter().map(|folder| (folder.as_os_str().as_bytes(), ".".to_owned())));
        for (name, value) in self.printed_values() {
            shortenings.push((value, if name == "HOME" { "~".to_owned() } else { format!("${name}") }));
        }
        shortenings.sort_by_key(|(value, _)| Reverse(value.len()));
        for (value, short) in shortenings {
            text = replaced(&text, value, short.as_bytes());
        }
        text
    }
}
