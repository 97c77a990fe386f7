//! The gate's weights. `tests/recall/fit_gate.py` writes this file.

use super::Features;

/// For a note that has no vector.
pub const BY_WORDS: Features = Features {
    base: -1.655,
    strength: 1.828,
    in_sentence: 1.700,
    coverage: -0.084,
    identifier: 0.682,
    lead: 0.292,
    weight: 1.410,
    words: -0.728,
    lone: -0.495,
    in_labels: 1.367,
    title: 0.613,
    cue: 0.364,
    phrase: -0.551,
    place: -0.535,
    behind: -0.570,
    length: -0.434,
    notes: -0.607,
    few: 0.028,
    cosine: 0.000,
    over_chance: 0.000,
    over_rivals: 0.000,
    over_chance_if_few: 0.000,
};

/// For a note that has one.
pub const WITH_MEANING: Features = Features {
    base: -2.990,
    strength: 1.592,
    in_sentence: 1.223,
    coverage: -0.330,
    identifier: 0.325,
    lead: 0.459,
    weight: 0.378,
    words: -0.609,
    lone: -0.372,
    in_labels: 1.044,
    title: -0.913,
    cue: 0.380,
    phrase: -0.375,
    place: -0.431,
    behind: -0.494,
    length: -0.238,
    notes: -0.500,
    few: -0.360,
    cosine: 6.104,
    over_chance: 4.604,
    over_rivals: 3.423,
    over_chance_if_few: -1.776,
};
