//! The mean of a sample, with its standard error.

/// A running mean and variance by Welford's method. If all the numbers are equal, the mean is
/// exactly that number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mean {
    count: f64,
    mean: f64,
    /// The sum of the squared deviations.
    squares: f64,
}

/// Rounds to six decimals. Adding 0 turns −0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

impl Mean {
    pub(crate) fn add(&mut self, number: f64) {
        let deviation = number - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.squares += deviation * (number - self.mean);
    }

    pub(crate) fn get(self) -> f64 {
        rounded(self.mean)
    }

    /// The standard error of the mean, or `None` for fewer than two numbers.
    pub(crate) fn error(self) -> Option<f64> {
        let Self { count, squares, .. } = self;
        (count > 1.0).then(|| rounded((squares / (count - 1.0) / count).sqrt()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_has_the_standard_error_of_a_sample() {
        let mut mean = super::Mean::default();
        mean.add(1.0);
        assert_eq!((mean.get(), mean.error()), (1.0, None));
        [2.0, 3.0, 6.0].into_iter().for_each(|number| mean.add(number));
        // The squared deviations sum to 14, so the error is the square root of 14 / 3 / 4.
        assert_eq!((mean.get(), mean.error()), (3.0, Some(1.080123)));
    }
}
