//! The values of `--error`: chances that a move is made at random.

/// Red's chance and Green's.
pub(super) type Chances = (f64, f64);

/// The chances that one `--error` of a sweep stands for.
#[derive(Clone)]
pub(super) struct Rates(pub Vec<Chances>);

const ONE: &str = "write a chance from 0 to 1 with a decimal point, like 0.1 or 10%, or one for Red \
                   and one for Green, like 0.1,0.2";

/// Rounds away what binary fractions add, so that three steps of 0.1 are 0.3.
fn rounded(chance: f64) -> f64 {
    (chance * 1e12).round() / 1e12
}

fn chance(text: &str) -> Option<f64> {
    let chance = match text.trim().strip_suffix('%') {
        Some(percent) => rounded(percent.trim().parse::<f64>().ok()? / 100.0),
        None => text.trim().parse().ok()?,
    };
    (0.0..=1.0).contains(&chance).then_some(chance.abs())
}

/// Reads `P`, or `P,Q` for two sides that differ.
pub(super) fn chances(text: &str) -> Result<Chances, &'static str> {
    let (red, green) = text.split_once(',').unwrap_or((text, text));
    chance(red).zip(chance(green)).ok_or(ONE)
}

/// Reads `FIRST..LAST:STEP`.
fn range(text: &str) -> Option<Vec<Chances>> {
    const LEAST_STEP: f64 = 1e-4;
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once(':')?;
    let (first, last) = (chance(first)?, chance(last)?);
    let step = chance(step).filter(|&step| step >= LEAST_STEP && first <= last)?;
    let all = (0..).map(|steps| rounded(first + f64::from(steps) * step));
    Some(all.take_while(|&chance| chance <= rounded(last)).map(|chance| (chance, chance)).collect())
}

/// Reads what [`chances`] does, or a range with a step.
pub(super) fn rates(text: &str) -> Result<Rates, String> {
    let rates = range(text).or_else(|| Some(vec![chances(text).ok()?]));
    rates.map(Rates).ok_or_else(|| {
        format!("{ONE}; for a row at each of several chances, repeat --error, or write a range and its step, like 0..0.3:0.1")
    })
}
