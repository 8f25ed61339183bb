//! The numbers that bring the network's inputs near -1 to 1, as in `skyjo.bots.expert.scales`.

// Divisors.
pub const CARD: f32 = 10.0; // a card's value, or the points that it would save
pub const MEAN_GAIN: f32 = 4.0; // the points that a draw saves on average
pub const SUM: f32 = 20.0; // the points of a column or a grid
pub const TOTAL: f32 = 40.0; // the gap between two totals, or between a total and the target score
pub const COPIES: f32 = 2.0; // cards of one value in a grid
pub const FACE_DOWN: f32 = 5.0; // face-down cards in a grid
pub const CLEARED: f32 = 6.0; // slots of a grid that hold no card
pub const RIVALS: f32 = 2.0; // those who are near to closing
pub const SEATS: f32 = 4.0; // the rivals who play before a given one
pub const LAPS: f32 = 15.0;
pub const LATE_LAPS: f32 = 4.0; // the laps played of the last LATE_LAP_COUNT free ones
pub const ROUNDS: f32 = 5.0;

// A multiplier, since the chances that matter are near one in five.
pub const CHANCE: f32 = 5.0;

// Offsets and limits, after division.
pub const TYPICAL_GRID_SUM: f32 = 1.5;
pub const MAX_TOTAL_GAP: f32 = 2.5;

// Counts, before division.
pub const LATE_LAP_COUNT: usize = 8;
pub const MAX_ROUNDS_PLAYED: usize = 10;
