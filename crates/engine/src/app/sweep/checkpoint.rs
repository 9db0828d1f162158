//! The rows that an unfinished sweep has solved. Each line is a CRC-32 in hex, a space and a row.

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use super::row::Row;
use crate::analysis::record::json_line;
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::disk::remove_file;
use crate::runtime::lock::open_locked;
use crate::runtime::sync::Mutex;

pub(super) struct SweepCheckpoint {
    path: PathBuf,
    file: Mutex<File>,
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.trim_end().as_bytes()))
}

fn row_of(line: &str) -> Option<Row> {
    let (_, json) = line.split_once(' ').filter(|&(stated, json)| stated == checksum(json))?;
    serde_json::from_str(json).ok()
}

impl SweepCheckpoint {
    /// Locks the file, and returns the checkpoint with its undamaged rows.
    pub(super) fn open(path: PathBuf, control: &Control) -> Result<(Self, Vec<Row>)> {
        let mut file = open_locked(&path, control)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(Error::at(&path))?;
        // A stop may have cut the last line short. A newline keeps the next row apart from it.
        writeln!(file).map_err(Error::at(&path))?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = || text.lines().filter(|line| !line.is_empty());
        let rows: Vec<Row> = lines().filter_map(row_of).collect();
        if rows.len() < lines().count() {
            control.warn("some rows of the .partial file are damaged, and are not used");
        }
        Ok((Self { path, file: Mutex::new(file) }, rows))
    }

    pub(super) fn add(&self, row: &Row) -> Result<()> {
        let json = json_line(row);
        let line = format!("{} {json}", checksum(&json));
        self.file.lock().write_all(line.as_bytes()).map_err(Error::at(&self.path))
    }

    pub(super) fn remove(self) -> Result<()> {
        remove_file(&self.path)
    }
}
