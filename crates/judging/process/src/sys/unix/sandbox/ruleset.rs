//! The Landlock rules of one run. Listing a folder is always allowed, since Python lists the one
//! that holds a script, and the cases often lie there.

use std::io;
use std::path::Path;

use landlock::{
    Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, ABI,
};
use rustix::fs::{Mode, OFlags};

use crate::launch::Policy;

/// The newest version that has a right which is needed here.
const NEWEST_USED: ABI = ABI::V6;
const HARMLESS_DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

pub(super) fn kernel_version() -> ABI {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    let version = unsafe {
        let no_attributes = std::ptr::null::<u8>();
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            no_attributes,
            0_usize,
            ASK_FOR_VERSION,
        )
    };
    ABI::from(version as i32).min(NEWEST_USED)
}

pub(super) fn of(policy: &Policy, abi: ABI) -> io::Result<RulesetCreated> {
    let mut guarded = AccessFs::from_write(abi);
    if policy.view.is_some() {
        guarded |= AccessFs::ReadFile;
    }
    let mut ruleset = create(guarded, abi).map_err(io::Error::other)?;
    // A device made in its own folder would lead around every other rule.
    let in_own_folder = guarded & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    for folder in &policy.writable {
        allow(&mut ruleset, folder, in_own_folder)?;
    }
    let on_device = guarded & AccessFs::from_file(abi);
    for device in HARMLESS_DEVICES {
        allow(&mut ruleset, Path::new(device), on_device)?;
    }
    for path in policy.view.iter().flat_map(|it| it.readable(&policy.named)) {
        allow(&mut ruleset, &path, AccessFs::ReadFile.into())?;
    }
    Ok(ruleset)
}

fn create(guarded: BitFlags<AccessFs>, abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let ruleset = Ruleset::default().handle_access(guarded)?;
    match Scope::from_all(abi) {
        scopes if scopes.is_empty() => ruleset.create(),
        scopes => ruleset.scope(scopes)?.create(),
    }
}

/// A path that has gone, or that cannot carry a rule, stays forbidden.
fn allow(ruleset: &mut RulesetCreated, path: &Path, access: BitFlags<AccessFs>) -> io::Result<()> {
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    match rustix::fs::open(path, flags, Mode::empty()) {
        Ok(file) => {
            if let Err(error) = ruleset.add_rule(PathBeneath::new(file, access)) {
                log::debug!("{} stays forbidden: {error}", path.display());
            }
            Ok(())
        }
        Err(error @ (rustix::io::Errno::MFILE | rustix::io::Errno::NFILE)) => Err(error.into()),
        Err(_) => Ok(()),
    }
}
