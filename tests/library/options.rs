//! Rule options as flags.

use stonepurse::{
    Control, Cure, Error, Game, Stones, Values, Variant, Wording, solve, solve_up_to,
};

#[test]
fn a_flag_takes_its_value_after_a_space_or_an_equals_sign() {
    let spaced = Stones::from_flags("--piles 3,4 --must 2 --capture immediate").unwrap();
    let mixed = Stones::from_flags("--piles=3,4 --must 2 --capture=immediate").unwrap();
    assert_eq!(mixed.rules().piles, [3, 4]);
    assert_eq!(mixed.rules(), spaced.rules());
    for flags in ["--piles=", "--piles= 3,4", "--piles=3,4=5", "--must=2 --must 2", "--must"] {
        assert!(matches!(Stones::from_flags(flags), Err(Error::RuleOption(_))), "{flags}");
    }
}

#[test]
fn each_front_end_words_the_settings_and_the_cures_of_an_error() {
    struct Capitals;

    impl Wording for Capitals {
        fn setting(&self, name: &str, value: Option<&str>) -> String {
            format!("{}({})", name.to_uppercase(), value.unwrap_or_default())
        }

        fn offers(&self, cure: Cure) -> bool {
            cure != Cure::Search
        }
    }

    let bad_option = Stones::from_flags("--must 0").unwrap_err();
    assert!(bad_option.worded(&Capitals).starts_with("MUST() is 0; "));
    let game = Stones::from_flags("").unwrap();
    let too_large = solve(&game, &Control::new().memory(1)).unwrap_err();
    assert_eq!(too_large.cures(), [Cure::SmallerVariant, Cure::Endgame, Cure::Search]);
    let cures = "(MEMORY()); choose a smaller variant, or solve an endgame with UP-TO()";
    assert!(too_large.worded(&Capitals).ends_with(cures));
    let outside = solve_up_to(&game, 2, &Control::new()).unwrap().value(&game.start()).unwrap_err();
    assert!(outside.worded(&Capitals).contains("stops at UP-TO(2), and it needs UP-TO(30)"));
    assert!([bad_option, too_large, outside].iter().all(|error| !error.to_string().contains("--")));
}
