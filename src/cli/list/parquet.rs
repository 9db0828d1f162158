//! The `position` column of a Parquet file, a page at a time.

use std::fs::File;
use std::io;
use std::ops::Range;

use parquet::basic::Type;
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use positioned_io::ReadAt;

use super::Row;
use super::column::HEADING;

const ROWS_AT_A_TIME: usize = 1 << 10;

pub(super) fn is_parquet(file: &File) -> io::Result<bool> {
    let mut magic = [0; 4];
    match file.read_exact_at(0, &mut magic) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        read => read.map(|()| magic == *b"PAR1"),
    }
}

pub(crate) struct ParquetList {
    file: SerializedFileReader<File>,
    column: usize,
    unread_groups: Range<usize>,
    group: Option<ColumnReaderImpl<ByteArrayType>>,
    cells: std::vec::IntoIter<Option<ByteArray>>,
    rows: u64,
}

fn unreadable(error: ParquetError) -> io::Error {
    io::Error::other(format!("it cannot be read as Parquet ({error}); save it again, or as CSV"))
}

impl ParquetList {
    pub(super) fn new(file: File) -> io::Result<Self> {
        let file = SerializedFileReader::new(file).map_err(unreadable)?;
        let mut columns = file.metadata().file_metadata().schema_descr().columns().iter();
        let column = columns.position(|column| {
            let is_text = column.physical_type() == Type::BYTE_ARRAY && column.max_rep_level() == 0;
            is_text && column.path().string().eq_ignore_ascii_case(HEADING)
        });
        let missing =
            || io::Error::other(format!("it has no column of text named {HEADING:?}; add one"));
        Ok(Self {
            column: column.ok_or_else(missing)?,
            unread_groups: 0..file.num_row_groups(),
            file,
            group: None,
            cells: Vec::new().into_iter(),
            rows: 0,
        })
    }

    /// About the most memory that reading takes. A page may be as large as its column chunk, and is
    /// held both as it is in the file and unpacked. A dictionary is unpacked twice.
    pub(super) fn bytes(&self) -> u64 {
        let bytes = |group: &RowGroupMetaData| {
            let chunk = group.column(self.column);
            let copies = if chunk.dictionary_page_offset().is_some() { 2 } else { 1 };
            chunk.uncompressed_size().saturating_mul(copies).saturating_add(chunk.compressed_size())
        };
        let metadata = self.file.metadata();
        let most = metadata.row_groups().iter().map(bytes).max().unwrap_or(0);
        most.max(0) as u64 + metadata.memory_size() as u64
    }

    /// The next row, or `None` at the end of the file. Rows are numbered from 1.
    pub(super) fn next(&mut self) -> io::Result<Option<Row>> {
        while self.cells.len() == 0 && self.read().map_err(unreadable)? {}
        let Some(cell) = self.cells.next() else { return Ok(None) };
        self.rows += 1;
        let text = cell.map(|bytes| String::from_utf8_lossy(bytes.data()).into_owned());
        Ok(Some(Row { line: self.rows, text: text.ok_or("the row has no position") }))
    }

    fn open_group(&self, number: usize) -> Result<ColumnReaderImpl<ByteArrayType>> {
        let chunk = self.file.metadata().row_group(number).column(self.column);
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
        // The Parquet reader would panic at a negative offset or size.
        if start < 0 || chunk.compressed_size() < 0 {
            return Err(ParquetError::General("the file is damaged".into()));
        }
        Ok(get_typed_column_reader(
            self.file.get_row_group(number)?.get_column_reader(self.column)?,
        ))
    }

    /// Reads some cells, or turns to the next row group. Returns `false` at the end of the file.
    fn read(&mut self) -> Result<bool> {
        let Some(group) = &mut self.group else {
            let Some(number) = self.unread_groups.next() else { return Ok(false) };
            self.group = Some(self.open_group(number)?);
            return Ok(true);
        };
        let mut levels = Vec::new();
        let mut texts = Vec::new();
        let (rows, ..) = group.read_records(ROWS_AT_A_TIME, Some(&mut levels), None, &mut texts)?;
        // A definition level of 0 marks a null. A column that cannot have nulls stores no levels,
        // so all its rows get 1.
        levels.resize(rows, 1);
        let mut texts = texts.into_iter();
        let cell = |level| if level > 0 { texts.next() } else { None };
        self.cells = levels.into_iter().map(cell).collect::<Vec<_>>().into_iter();
        if rows == 0 {
            self.group = None;
        }
        Ok(true)
    }
}
