//! Sets `HANDOFF_CHECK_COMMIT`, which reports carry as `build.commit`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const COMMIT_VARIABLE: &str = "HANDOFF_CHECK_COMMIT";

/// The paths whose uncommitted changes make a build differ from its commit.
const SOURCE_PATHS: [&str; 6] = ["build.rs", "Cargo.lock", "Cargo.toml", "crates", "src", "wasm-pack.toml"];

fn main() {
    println!("cargo::rerun-if-env-changed={COMMIT_VARIABLE}");
    let commit = env::var(COMMIT_VARIABLE).ok().or_else(read_package_commit).or_else(read_git_commit);
    println!("cargo::rustc-env={COMMIT_VARIABLE}={}", commit.unwrap_or_default());
}

fn format_commit(hash: &str, is_dirty: bool) -> String {
    format!("{hash}{}", if is_dirty { "-dirty" } else { "" })
}

/// Reads the commit that `cargo package` recorded.
fn read_package_commit() -> Option<String> {
    let json = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let hash = json.split_once("\"sha1\"")?.1.split('"').nth(1)?;
    Some(format_commit(hash, json.contains("\"dirty\": true")))
}

/// Returns `None` in an unoptimised build, which every commit would otherwise invalidate.
fn read_git_commit() -> Option<String> {
    let is_optimised = env::var("OPT_LEVEL").is_ok_and(|level| level != "0" && level != "1");
    // Without this test, Git would report the commit of a repository that vendors this crate.
    if !is_optimised || !Path::new(".git").exists() {
        return None;
    }
    let git_paths = ["HEAD", "logs/HEAD"].map(|name| run_git(&["rev-parse", "--git-path", name]));
    let watched_paths = git_paths.iter().flatten().map(String::as_str).chain(SOURCE_PATHS);
    for path in watched_paths.filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let changes = run_git(&[&["status", "--porcelain", "--"], &SOURCE_PATHS[..]].concat())?;
    Some(format_commit(&run_git(&["rev-parse", "HEAD"])?, !changes.is_empty()))
}

fn run_git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
