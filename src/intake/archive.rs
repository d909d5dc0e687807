//! Reads zip and tar archives within limits. Links are never made, and no name leads outside.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use super::names;
use crate::disk::{self, MB};
use crate::text::{self, count};

/// What unpacking may still take. Archives inside an archive draw on the same budget.
pub struct Budget {
    bytes: u64,
    entries: usize,
    limits: (u64, usize),
}

impl Budget {
    pub fn new(bytes: u64, entries: usize) -> Self {
        Self { bytes, entries, limits: (bytes, entries) }
    }

    fn take(&mut self, bytes: u64) -> Result<()> {
        ensure!(self.entries > 0, "it holds more than {}", count(self.limits.1, "file"));
        ensure!(bytes <= self.bytes, "it unpacks to more than {} MB", self.limits.0 / MB);
        self.entries -= 1;
        self.bytes -= bytes;
        Ok(())
    }
}

/// The name without its extension, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    let extension = [".zip", ".tar.gz", ".tgz", ".tar"]
        .into_iter()
        .find(|it| name.to_ascii_lowercase().ends_with(it))?;
    Some(&name[..name.len() - extension.len()])
}

/// A file's bytes, or why it was left out.
pub type Unpacked = Result<Vec<u8>, String>;

pub const DOUBLED: &str = "the archive holds different files of that name";
const LINK: &str = "it is a link";

/// Gives `keep` each file with a path that is safe to join. Of junk and of folders it gives only
/// the folder, with a final `/`, so that a student who handed in nothing else is not lost.
pub fn unpack(
    mut file: impl Read + Seek,
    largest: u64,
    budget: &mut Budget,
    keep: &mut dyn FnMut(String, Unpacked) -> Result<()>,
) -> Result<()> {
    let mut start = [0; 2];
    file.read_exact(&mut start).context("it is empty")?;
    file.rewind()?;
    let mut visit = |name: &str, size: u64, entry: Result<&mut dyn Read, &str>, streamed: bool| {
        let name = names::composed(&name.replace('\\', "/"));
        let steps: Vec<&str> = name.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let escapes = !disk::stays_inside(&name) || name.contains('\0');
        let junk = !escapes
            && (name.ends_with('/')
                || steps.is_empty()
                || steps.iter().any(|it| names::is_junk(it)));
        // A stream has to be unpacked even to skip an entry.
        budget.take(if streamed || (!junk && size <= largest) { size } else { 0 })?;
        let mut bytes = Vec::new();
        let unpacked = match entry {
            _ if junk => {
                let folders = steps.iter().take_while(|it| !names::is_junk(it));
                return keep(
                    folders.flat_map(|it| [it, "/"]).collect(),
                    Err("it is a folder".into()),
                );
            }
            _ if escapes => Err("its path leads outside the archive".into()),
            Err(reason) => Err(reason.into()),
            _ if size > largest => Err(format!("it is over {} MB", largest / MB)),
            _ if steps.len() > super::tree::DEEPEST || steps.iter().any(|it| it.len() > 255) => {
                Err("its path is too long".into())
            }
            // The size that an entry declares is a promise, which it is held to.
            Ok(entry) => match entry.take(size + 1).read_to_end(&mut bytes) {
                Ok(read) if read as u64 == size => Ok(bytes),
                _ => Err("it is damaged".into()),
            },
        };
        // With its slashes turned, a path that leads outside is in no folder, and so is no student's.
        keep(steps.join(if escapes { "\\" } else { "/" }), unpacked)
    };
    if start == *b"PK" {
        let doubled = doubled(&mut file).context("it is not a whole zip file")?;
        let mut zip = zip::ZipArchive::new(file)?;
        for index in 0..zip.len() {
            let mut entry = zip
                .by_index(index)
                .context("it is encrypted, damaged, or packed in an unusual way")?;
            // Many programs write UTF-8 without saying so.
            let name = str::from_utf8(entry.name_raw())
                .map(str::to_owned)
                .or_else(|_| entry.name().map(Into::into))?;
            let fault = doubled.contains(entry.name_raw()).then_some(DOUBLED);
            let fault = fault.or(entry.is_symlink().then_some(LINK));
            visit(&name, entry.size(), fault.map_or(Ok(&mut entry), Err), false)?;
        }
        return Ok(());
    }
    let stream: Box<dyn Read> =
        if start == [0x1f, 0x8b] { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    // Long names are entries of their own, which the crate reads whole.
    let mut tar = tar::Archive::new(stream.take(largest.saturating_mul(64).min(8192 * MB)));
    for entry in tar.entries()? {
        let mut entry = entry.ok().context("it is not a zip or tar archive, or it is damaged")?;
        let kind = entry.header().entry_type();
        let name = text::lossy(&entry.path_bytes())
            + if kind.is_dir() || kind.is_pax_global_extensions() { "/" } else { "" };
        visit(&name, entry.size(), if kind.is_file() { Ok(&mut entry) } else { Err(LINK) }, true)?;
    }
    Ok(())
}

/// The names that a zip's directory gives to different files. The crate shows only the last of each.
fn doubled(mut file: impl Read + Seek) -> Result<BTreeSet<Vec<u8>>> {
    let directory = zip::ZipArchive::new(&mut file)?.central_directory_start();
    let mut file = BufReader::new(file);
    file.seek(SeekFrom::Start(directory))?;
    let (mut checksums, mut doubled, mut header) = (BTreeMap::new(), BTreeSet::new(), [0; 46]);
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let (mut name, checksum) = (vec![0; name.into()], header[16..20].to_vec());
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra) + i64::from(comment))?;
        if checksums.insert(name.clone(), checksum.clone()).is_some_and(|it| it != checksum) {
            doubled.insert(name);
        }
    }
    Ok(doubled)
}
