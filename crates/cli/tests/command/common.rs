//! Runs the real command in a folder of its own.

use std::{fs, path::PathBuf, process::Output};

use assert_cmd::Command;
use serde_json::Value;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Copies the built-in model `base` into the folder `model`.
    pub fn copy_model(&self) {
        self.copy("model", "model");
    }

    /// Copies a folder of the library's crate into this one.
    pub fn copy(&self, from: &str, to: &str) {
        for file in fs::read_dir(format!("{}/../birole/{from}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten() {
            self.write(&format!("{to}/{}", file.file_name().display()), fs::read(file.path()).unwrap());
        }
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_birole"));
        command.current_dir(&self.0).args(args.split(' '));
        command
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn run(&self, args: &str) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The standard error of a run that must succeed.
    #[track_caller]
    pub fn notes(&self, args: &str) -> String {
        String::from_utf8(self.command(args).assert().success().get_output().stderr.clone()).unwrap()
    }

    /// The standard output of a run that must fail with all these phrases.
    #[track_caller]
    pub fn refused(&self, args: &str, phrases: &[&str]) -> String {
        failure(self.command(args).output().unwrap(), phrases)
    }
}

#[track_caller]
pub fn failure(output: Output, phrases: &[&str]) -> String {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn records(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each frame of a side, as `chase: [ARG0 Cats] [ARG1 mice]`.
pub fn frames(side: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_string();
    let frames = side["frames"].as_array().unwrap().iter().map(|frame| {
        let arguments = frame["arguments"].as_array().unwrap().iter();
        let arguments = arguments.map(|argument| format!(" [{} {}]", text(&argument["role"]), text(&argument["text"])));
        format!("{}:{}", text(&frame["predicate"]["text"]), arguments.collect::<String>())
    });
    frames.collect()
}
