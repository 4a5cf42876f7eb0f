//! Saves a failing case and its transcript.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judges::Transcript;

use super::cases::Game;

pub struct Saved {
    pub case: PathBuf,
    pub transcript: PathBuf,
}

/// Writes `NAME.in` and `NAME.interaction`. If a different case has that name, it takes the next
/// of `NAME-2`, `NAME-3` and so on.
pub fn failure(folder: &Path, name: &str, game: &Game, dialogue: &mut Transcript) -> Result<Saved> {
    let (input, answer) = match game {
        Game::Own(case) => (case.to_string().into_bytes(), None),
        Game::External { input, .. } => {
            (fs::read(input)?, fs::read(input.with_extension("ans")).ok())
        }
    };
    fs::create_dir_all(folder)?;
    let stem = Path::new(name)
        .file_stem()
        .context("the case has no name")?
        .display();
    let mut case = folder.join(format!("{stem}.in"));
    for number in 2.. {
        match fs::read(&case) {
            Ok(bytes) if bytes == input && fs::read(case.with_extension("ans")).ok() == answer => {
                break
            }
            Ok(_) => case = folder.join(format!("{stem}-{number}.in")),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::write(&case, &input)?;
                if let Some(answer) = &answer {
                    fs::write(case.with_extension("ans"), answer)?;
                }
                break;
            }
            Err(error) => return Err(error.into()),
        }
    }
    let transcript = case.with_extension("interaction");
    dialogue.write_to(File::create(&transcript)?)?;
    Ok(Saved { case, transcript })
}
