//! Builds the C++ half, and has it write the Rust mirrors of its components.

use std::error::Error;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    for watched in ["game", "../../include", "../../src"] {
        println!("cargo::rerun-if-changed={watched}");
    }
    let out = cmake::build("game");
    if !Command::new(out.join("bin/write_mirrors")).arg(out.join("mirrors.rs")).status()?.success()
    {
        return Err("the mirrors could not be written".into());
    }

    println!("cargo::rustc-link-search={}", out.join("lib").display());
    for library in ["game", "ontic_bridge", "ontic"] {
        println!("cargo::rustc-link-lib=static={library}");
    }
    match std::env::var("TARGET")? {
        target if target.contains("msvc") => {}
        target if target.contains("apple") => println!("cargo::rustc-link-lib=c++"),
        _ => println!("cargo::rustc-link-lib=stdc++"),
    }
    Ok(())
}
