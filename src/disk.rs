//! Files in memory, and writing them so that none is ever seen half-written.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

pub const MB: u64 = 1 << 20;

/// Contents by relative path, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The file's name, without its folders.
pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders of a relative path with their final `/`, or nothing.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - name_of(path).len()]
}

/// Whether a relative path stays within the folder that it is joined to.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty() && !path.starts_with('/') && path.split('/').all(|step| step != "..")
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// One hash for the names and contents of many files.
pub fn fingerprint(files: &Files) -> String {
    let lines = files.iter().map(|(name, bytes)| format!("{} {name:?}\n", sha256(bytes)));
    sha256(lines.collect::<String>().as_bytes())
}

pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= most, "{} is over the limit of {} MB", path.display(), most / MB);
    Ok(bytes)
}

/// Fills a temporary file beside `path`, and then renames it.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let attempt = || -> Result<()> {
        if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            // Renaming would replace a device such as /dev/stdout.
            let device = File::create(path)?;
            let mut writer = BufWriter::new(&device);
            fill(&mut writer)?;
            return Ok(writer.flush()?);
        }
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let temporary = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        let mut writer = BufWriter::new(temporary.as_file());
        fill(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// How the name of a file starts until it is whole.
pub const UNFINISHED: &str = ".unfinished-";

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |writer| Ok(writer.write_all(bytes.as_ref())?))
}

pub fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    write_with(path, |writer| Ok(serde_json::to_writer(writer, value)?))
}

/// Reads a file that [`write_json`] wrote, if it is there.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let value = serde_json::from_slice(&read(path, 1024 * MB)?);
    value.with_context(|| format!("{} is damaged", path.display()))
}

/// Fails now if `path` could not be written later, or is one of the command's `inputs`.
pub fn probe<'p>(path: &Path, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
    let real = path.canonicalize().ok().filter(|it| it.is_file());
    ensure!(
        real.is_none() || inputs.into_iter().all(|it| it.canonicalize().ok() != real),
        "{} is also read by this command: write to another file",
        path.display()
    );
    ensure!(!path.is_dir(), "{} is a folder: give the name of a file", path.display());
    let nearest = path.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."));
    let writable = rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).is_ok();
    if !writable || (nearest != path && !nearest.is_dir()) {
        bail!("cannot write {}: choose another place", path.display());
    }
    Ok(())
}

/// Scripts and compiled programs keep the right to run.
pub fn mode_for(bytes: &[u8]) -> u32 {
    let starts: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    if starts.iter().any(|start| bytes.starts_with(start)) { 0o755 } else { 0o644 }
}

pub fn write_zip<N: AsRef<str>, B: AsRef<[u8]>>(
    path: &Path,
    entries: impl IntoIterator<Item = Result<(N, B)>>,
) -> Result<()> {
    write_with(path, |writer| {
        let mut zip = ZipWriter::new(writer);
        for entry in entries {
            let (name, bytes) = entry?;
            let options = SimpleFileOptions::default().unix_permissions(mode_for(bytes.as_ref()));
            zip.start_file(name.as_ref(), options)?;
            zip.write_all(bytes.as_ref())?;
        }
        zip.finish()?;
        Ok(())
    })
}

/// Writes files into a folder, and replaces none that holds something else.
pub fn write_new(folder: &Path, files: &Files) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.exists() && fs::read(&path).ok().as_ref() != Some(bytes) {
            bail!("{} is already there: move it, or choose another folder", path.display());
        }
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        write(&path, bytes)?;
        fs::set_permissions(path, Permissions::from_mode(mode_for(bytes)))?;
    }
    Ok(())
}
