//! The C peers. Each has a shim in `peers/` that is compiled and loaded at run time, so a peer that
//! is not installed only leaves its own rows empty. A shim refuses a version older than the one
//! that the README names, since a lead over a slower version would mislead.

use std::collections::HashMap;
use std::env;
use std::error::Error;
use std::process::Command;

use libloading::Library;

pub struct CPeers(HashMap<&'static str, Library>);

impl CPeers {
    pub fn load() -> Self {
        // FLINT is first, since a process gets one GMP and FLINT may need the newer.
        let names = ["flint", "pari", "primesieve", "primecount"];
        let loaded = names.into_iter().filter_map(|name| {
            let library =
                compile(name).inspect_err(|cause| eprintln!("{name} is missing: {cause}"));
            Some((name, library.ok()?))
        });
        Self(loaded.collect())
    }

    /// The function `peer_NAME` of a peer's shim, unless the peer is missing.
    ///
    /// # Safety
    ///
    /// `F` must be the function's type, and it must not be called once `self` is dropped.
    pub unsafe fn function<F: Copy>(&self, peer: &str, name: &str) -> Option<F> {
        let symbol = self
            .0
            .get(peer)?
            .get::<F>(format!("peer_{name}").as_bytes());
        Some(*symbol.expect("the shim defines the function"))
    }
}

/// Builds the shim against the system's library, or the one under `$PEERS_PREFIX`.
fn compile(name: &str) -> Result<Library, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let shim = folder
        .path()
        .join(libloading::library_filename(name.to_owned() + "_shim"));
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-shared", "-fPIC", "-o"]).arg(&shim);
    compiler.arg(format!("{}/peers/{name}.c", env!("CARGO_MANIFEST_DIR")));
    if let Ok(prefix) = env::var("PEERS_PREFIX") {
        compiler.args([
            format!("-I{prefix}/include"),
            format!("-L{prefix}/lib"),
            format!("-Wl,-rpath,{prefix}/lib"),
        ]);
    }
    let output = compiler
        .arg(format!("-l{name}"))
        .output()
        .map_err(|cause| format!("cannot run cc: {cause}"))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        let error = messages
            .lines()
            .find(|line| line.contains("error") || line.contains("cannot"));
        return Err(error.unwrap_or("cc failed").into());
    }
    // SAFETY: the shim has no initialisers, and the peer's own are sound to run.
    Ok(unsafe { Library::new(shim) }?)
}
