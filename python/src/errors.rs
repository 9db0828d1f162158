//! The library's errors as exceptions.

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use stonepurse::{Cure, Error, Wording};

/// What a function returns to Python. Both the library's errors and Python's convert to
/// [`Exception`].
pub type Result<T, E = Exception> = std::result::Result<T, E>;

pub enum Exception {
    Library(Error),
    Python(PyErr),
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> Self {
        exception.worded(&Keywords::ALL_CURES)
    }
}

impl Exception {
    /// The exception, without the cures that a game of `Rules` lacks.
    pub fn of_rules(self) -> PyErr {
        let offers = |cure| !matches!(cure, Cure::Spill { .. } | Cure::Endgame | Cure::Search);
        self.worded(&Keywords { offers })
    }

    /// The exception of a call that needs the whole variant, and so takes no `up_to`.
    pub fn of_whole_variant(self) -> PyErr {
        self.worded(&Keywords { offers: |cure| cure != Cure::Endgame })
    }

    fn worded(self, wording: &Keywords) -> PyErr {
        match self {
            Self::Python(error) => error,
            Self::Library(error) => {
                Python::attach(|py| exception_of(py, error, wording)).unwrap_or_else(|why| why)
            }
        }
    }
}

/// Words the settings in an error message as keyword arguments, such as `piles=(2, 4)`.
struct Keywords {
    offers: fn(Cure) -> bool,
}

impl Keywords {
    const ALL_CURES: Self = Self { offers: |_| true };
}

impl Wording for Keywords {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        let literal = match value.unwrap_or_default() {
            list if list.contains(',') => format!("({})", list.replace(',', ", ")),
            word if word.starts_with(char::is_lowercase) => format!("{word:?}"),
            other => other.into(),
        };
        format!("{}={literal}", name.replace('-', "_"))
    }

    fn offers(&self, cure: Cure) -> bool {
        (self.offers)(cure)
    }
}

fn exception_of(py: Python, error: Error, wording: &dyn Wording) -> PyResult<PyErr> {
    let class = match &error {
        Error::Rules(_) | Error::RuleOption(_) => "RulesError",
        Error::Notation(_) | Error::ImpossiblePosition(_) => "PositionError",
        Error::IllegalMove(_) => "MoveError",
        Error::Request(_) => "RequestError",
        Error::Outside(_) => "OutsideError",
        Error::TooLarge { .. } | Error::NoRoom { .. } | Error::OutOfMemory(_) => "TooLargeError",
        Error::BadTable { .. } | Error::WrongValue(_) => "TableError",
        Error::Io { path, source, .. } => return os_error(py, path, source),
        _ => "Error",
    };
    Ok(own_exception(py, class, &error.worded(wording)))
}

/// A `TooLargeError`, whose `message` may mark settings as an [`Error`] does.
pub fn too_large(py: Python, message: &str) -> PyErr {
    own_exception(py, "TooLargeError", &Keywords::ALL_CURES.sentence(message))
}

fn own_exception(py: Python, class: &str, message: &str) -> PyErr {
    let made = py.import("stonepurse._errors").and_then(|all| all.call_method1(class, (message,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// An I/O error as an `OSError`. Given an `errno`, as on Unix, Python chooses the subclass and the
/// message.
fn os_error(py: Python, path: &std::path::Path, source: &std::io::Error) -> PyResult<PyErr> {
    let Some(number) = source.raw_os_error().filter(|_| cfg!(unix)) else {
        return Ok(
            std::io::Error::new(source.kind(), format!("{}: {source}", path.display())).into()
        );
    };
    let words = py.import("os")?.call_method1("strerror", (number,))?.unbind();
    Ok(PyOSError::new_err((number, words, path.as_os_str().to_owned())))
}

/// Turns an error of notation into an illegal move, for a call that reads moves. The library has
/// one error for a misspelt move and a misspelt position, and Python would otherwise raise
/// `PositionError` for both.
pub fn about_a_move(error: Error) -> Error {
    match error {
        Error::Notation(why) => Error::IllegalMove(why),
        other => other,
    }
}

pub fn warn(py: Python, text: &str) -> PyResult<()> {
    py.import("stonepurse._errors")?
        .call_method1("warn", (Keywords::ALL_CURES.sentence(text),))
        .map(drop)
}
