//! Unpacks a zip archive into a temporary folder, within limits and never outside it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use flate2::read::DeflateDecoder;
use process::Scratch;
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use super::files;

const MAX_ENTRIES: usize = 100_000;
const MAX_GIB: u64 = 2;
const MAX_DEPTH: usize = 64;
const MAX_LINK_BYTES: u64 = 4096;

struct Entry {
    /// It has only plain parts, so it stays in the folder that it is joined to.
    name: PathBuf,
    is_folder: bool,
    is_link: bool,
    size: u64,
    method: CompressionMethod,
    place: ZipArchiveEntryWayfinder,
}

pub fn unpack(path: &Path) -> Result<Scratch> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    ensure!(path.is_file(), "it is neither a folder nor a zip archive");
    let archive = ZipArchive::from_file(File::open(path)?, &mut buffer)
        .context("it is neither a folder nor a zip archive")?;
    let entries = list(&archive, &mut buffer)?;
    let scratch = Scratch::new()?;
    let root = scratch.folder().canonicalize()?;
    let about = |entry: &Entry| format!("cannot unpack {}", entry.name.display());

    // Links come last, when every folder is there, so nothing is ever written through one.
    let mut links = Vec::new();
    for entry in &entries {
        let target = write(&archive, entry, &root.join(&entry.name));
        links.extend(target.with_context(|| about(entry))?.map(|it| (entry, it)));
    }
    for (entry, target) in &links {
        link(target, &root.join(&entry.name)).with_context(|| about(entry))?;
    }
    for (entry, _) in &links {
        let target = root.join(&entry.name).canonicalize();
        ensure!(
            target.is_ok_and(|target| target.starts_with(&root)),
            "the link {} leads to no file in the archive",
            entry.name.display()
        );
    }
    Ok(scratch)
}

fn list(archive: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>> {
    let (mut headers, mut entries, mut total) = (archive.entries(buffer), Vec::new(), 0_u64);
    while let Some(header) = headers.next_entry()? {
        // Some tools on Windows write their own separator.
        let name = String::from_utf8_lossy(header.file_path().as_ref()).replace('\\', "/");
        let path = files::inside(Path::new(""), &name)?;
        ensure!(
            path.iter().count() <= MAX_DEPTH,
            "an entry is more than {MAX_DEPTH} folders deep"
        );
        ensure!(!header.flags().is_encrypted(), "{name} is encrypted");
        total = total.saturating_add(header.uncompressed_size_hint());
        ensure!(
            total <= MAX_GIB << 30 && entries.len() < MAX_ENTRIES,
            "it holds over {MAX_GIB} GiB or {MAX_ENTRIES} entries; unpack it first"
        );
        entries.push(Entry {
            is_folder: name.ends_with('/'),
            is_link: header.mode().is_symlink(),
            name: path,
            size: header.uncompressed_size_hint(),
            method: header.compression_method(),
            place: header.wayfinder(),
        });
    }
    Ok(entries)
}

/// Writes a file or a folder to `path`. Of a link it gives the target instead.
fn write(archive: &ZipArchive<FileReader>, entry: &Entry, path: &Path) -> Result<Option<String>> {
    if entry.is_folder {
        fs::create_dir_all(path)?;
        return Ok(None);
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let stored = archive.get_entry(entry.place)?;
    let contents: Box<dyn Read> = match entry.method {
        CompressionMethod::STORE => Box::new(stored.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(stored.reader())),
        other => bail!("its compression, {other}, is not supported"),
    };
    // The byte past the stated size is what shows that size to be a lie.
    let mut contents = stored.verifying_reader(contents.take(entry.size + 1));
    if entry.is_link {
        ensure!(entry.size <= MAX_LINK_BYTES, "its target is too long");
        return Ok(Some(io::read_to_string(contents)?));
    }
    io::copy(&mut contents, &mut File::create_new(path)?)?;
    Ok(None)
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(not(unix))]
fn link(_: &str, _: &Path) -> io::Result<()> {
    Err(io::Error::other("it is a link, which needs Unix"))
}
