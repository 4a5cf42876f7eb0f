//! Gives a program a stack as large as its memory limit on Windows, where the size is in the
//! executable's header. Setting it there serves every compiler and linker, and cargo's builds too.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Where a file says how far in its PE header is.
const HEADER_POINTER: usize = 0x3c;
/// From the PE header: the word that tells 64 bits from 32, and `SizeOfStackReserve`.
const MAGIC: usize = 24;
const STACK_RESERVE: usize = 96;
/// Every thread reserves this much, and a 32-bit program has 2 GiB for all.
const MAX_MIB_OF_64_BITS: u64 = 4096;
const MAX_MIB_OF_32_BITS: u64 = 512;

/// On Windows, a copy beside `executable` whose stack may grow to `memory_mib`. Elsewhere it is
/// `executable` itself, since the stack is set when a program starts.
pub fn with_stack(executable: &Path, memory_mib: u64) -> io::Result<PathBuf> {
    if !cfg!(windows) {
        return Ok(executable.to_owned());
    }
    let mut bytes = fs::read(executable)?;
    set_stack(&mut bytes, memory_mib).ok_or(io::Error::other("it is no Windows executable"))?;
    let copy = executable.with_extension(format!("{memory_mib}-mib.exe"));
    // A copy that is running cannot be replaced.
    if !fs::read(&copy).is_ok_and(|earlier| earlier == bytes) {
        let mut file = tempfile::NamedTempFile::new_in(copy.with_file_name(""))?;
        file.write_all(&bytes)?;
        file.persist(&copy)?;
    }
    Ok(copy)
}

fn set_stack(executable: &mut [u8], mib: u64) -> Option<()> {
    let start = u32::from_le_bytes(*executable.get(HEADER_POINTER..)?.first_chunk()?);
    let header = executable.get_mut(start as usize..)?;
    let (width, most) = match (header.get(..4)?, header.get(MAGIC..MAGIC + 2)?) {
        (b"PE\0\0", [0x0b, 2]) => (8, MAX_MIB_OF_64_BITS),
        (b"PE\0\0", [0x0b, 1]) => (4, MAX_MIB_OF_32_BITS),
        _ => return None,
    };
    let reserve = header.get_mut(STACK_RESERVE..STACK_RESERVE + width)?;
    reserve.copy_from_slice(&(mib.min(most) << 20).to_le_bytes()[..width]);
    Some(())
}
