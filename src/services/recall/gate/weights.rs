//! The gate's weights. `tests/recall/fit_gate.py` writes this file.

use super::Features;

/// For a note that has no vector.
pub const BY_WORDS: Features = Features {
    base: -2.868,
    strength: 1.836,
    in_sentence: 1.791,
    coverage: -0.165,
    identifier: 0.728,
    lead: 0.219,
    weight: 1.458,
    words: -0.661,
    lone: -0.510,
    in_labels: 1.384,
    title: 0.633,
    cue: 0.367,
    phrase: -0.599,
    place: -0.619,
    behind: -0.325,
    length: -0.493,
    notes: -0.234,
    few: 0.0,
    cosine: 0.000,
    over_chance: 0.000,
    over_rivals: 0.000,
    over_chance_if_few: 0.000,
};

/// For a note that has one.
pub const WITH_MEANING: Features = Features {
    base: -4.132,
    strength: 1.587,
    in_sentence: 1.225,
    coverage: -0.354,
    identifier: 0.338,
    lead: 0.421,
    weight: 0.436,
    words: -0.519,
    lone: -0.343,
    in_labels: 1.065,
    title: -0.957,
    cue: 0.338,
    phrase: -0.404,
    place: -0.429,
    behind: -0.400,
    length: -0.283,
    notes: -0.274,
    few: 0.0,
    cosine: 6.924,
    over_chance: 4.850,
    over_rivals: 3.131,
    over_chance_if_few: -7.033,
};
