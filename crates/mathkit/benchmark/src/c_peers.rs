//! The C peers. Each has a shim in `peers/` that is compiled and loaded at run time, so a peer that
//! is not installed only leaves its own rows empty.

use std::error::Error;
use std::process::Command;
use std::{env, mem};

use libloading::Library;

pub type CountRoots = extern "C" fn(coefficients: *const i64, len: usize, prime: u64) -> u64;
pub type UpToLimit = extern "C" fn(limit: u64) -> u64;

pub struct CPeers {
    pub flint: Option<CountRoots>,
    pub pari: Option<CountRoots>,
    pub primesieve: Option<UpToLimit>,
    pub primecount: Option<UpToLimit>,
}

impl CPeers {
    pub fn load() -> Self {
        // SAFETY: each field's type is the signature of `run` in the shim of that name.
        unsafe {
            Self {
                // First, since a process gets one GMP and FLINT may need the newer.
                flint: load_or_report("flint"),
                pari: load_or_report("pari"),
                primesieve: load_or_report("primesieve"),
                primecount: load_or_report("primecount"),
            }
        }
    }
}

/// # Safety
///
/// `F` must be the type of the shim's `run`.
unsafe fn load_or_report<F: Copy>(name: &str) -> Option<F> {
    let function = compile(name).and_then(|library| {
        let function = *library.get::<F>(b"run")?;
        // The function must stay loaded.
        mem::forget(library);
        Ok(function)
    });
    function
        .inspect_err(|cause| eprintln!("{name} is missing: {cause}"))
        .ok()
}

/// Builds the shim against the system's library, or the one under `$NAME_PREFIX`.
fn compile(name: &str) -> Result<Library, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let shim = folder
        .path()
        .join(libloading::library_filename(name.to_owned() + "_shim"));
    let mut compiler = Command::new("cc");
    compiler.args(["-O2", "-shared", "-fPIC", "-o"]).arg(&shim);
    compiler.arg(format!("{}/peers/{name}.c", env!("CARGO_MANIFEST_DIR")));
    if let Ok(prefix) = env::var(format!("{}_PREFIX", name.to_uppercase())) {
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
