//! A pseudo-terminal, and knowing when the program at it waits for a line.
//! C buffers a prompt when stdout is a pipe, so dialogues need a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};
use rustix::pty;
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};

use super::group::{self, Group, Watch};
use super::platform::{self, Waiting};
use crate::transcript::Segment;

/// Where the system cannot tell what a program waits for, this much stillness means input.
const STILLNESS: Duration = Duration::from_millis(150);
const END_OF_INPUT: &[u8] = b"\x04";

pub struct Terminal<'s> {
    ours: File,
    theirs: File,
    lines: std::slice::Iter<'s, String>,
    ended: bool,
    /// What a program that edits its own input line is about to print back.
    echo: Vec<u8>,
}

impl<'s> Terminal<'s> {
    pub fn connect(command: &mut Command, lines: &'s [String]) -> Result<Self> {
        let open = || -> rustix::io::Result<_> {
            let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
            let ours = rustix::fs::open("/dev/ptmx", flags | OFlags::NONBLOCK, Mode::empty())?;
            pty::grantpt(&ours)?;
            pty::unlockpt(&ours)?;
            let theirs = rustix::fs::open(pty::ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
            let mut settings = termios::tcgetattr(&theirs)?;
            settings.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
            settings.output_modes -= OutputModes::OPOST;
            termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
            Ok((File::from(ours), File::from(theirs)))
        };
        let (ours, theirs) = open().context("cannot open a pseudo-terminal")?;
        command.stdin(theirs.try_clone()?).stdout(theirs.try_clone()?);
        Ok(Self { ours, theirs, lines: lines.iter(), ended: false, echo: Vec::new() })
    }

    pub fn is_awaited(&self, group: &Group, watch: &Watch) -> bool {
        // Polling also delivers what was typed, so a line on its way is never taken for read.
        if group::readable(&self.theirs, Duration::ZERO) {
            return false;
        }
        let device = self.theirs.metadata().map_or(0, |it| it.rdev());
        match platform::waiting(group.id(), device) {
            Waiting::ForInput => true,
            Waiting::No => false,
            Waiting::Unknown => watch.idle >= STILLNESS,
        }
    }

    /// Types the next line. After the last it ends the input once, and then gives up.
    pub fn answer(&mut self) -> Result<Option<Segment>> {
        let Some(line) = self.lines.next() else {
            if std::mem::replace(&mut self.ended, true) {
                return Ok(None);
            }
            self.ours.write_all(END_OF_INPUT)?;
            return Ok(Some(Segment::Starved));
        };
        if !termios::tcgetattr(&self.theirs)?.local_modes.contains(LocalModes::ICANON) {
            self.echo = format!("{line}\r\n").into_bytes();
        }
        self.ours.write_all(format!("{line}\n").as_bytes())?;
        Ok(Some(Segment::Typed(line.clone())))
    }

    pub fn drain(&mut self, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // It stops with "would block" once all that is there has been read.
        let _ = (&self.ours).take(most).read_to_end(&mut bytes);
        let echoed = bytes.iter().zip(&self.echo).take_while(|(a, b)| a == b).count();
        if echoed == bytes.len().min(self.echo.len()) {
            bytes.drain(..echoed);
            self.echo.drain(..echoed);
        } else {
            self.echo.clear();
        }
        bytes
    }

    pub fn wait(&self, pause: Duration) {
        group::readable(&self.ours, pause);
    }
}
