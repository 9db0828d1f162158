//! Rule options as flags.

use stonepurse::{Error, Stones, Variant};

#[test]
fn a_flag_takes_its_value_after_a_space_or_an_equals_sign() {
    let spaced = Stones::from_flags("--piles 3,4 --must 2 --capture immediate").unwrap();
    let mixed = Stones::from_flags("--piles=3,4 --must 2 --capture=immediate").unwrap();
    assert_eq!(mixed.rules().piles, [3, 4]);
    assert_eq!(mixed.rules(), spaced.rules());
    for flags in ["--piles=", "--piles= 3,4", "--piles=3,4=5", "--must=2 --must 2", "--must"] {
        assert!(matches!(Stones::from_flags(flags), Err(Error::Rules(_))), "{flags}");
    }
}
