//! Who plays the games that the expert learns from, and by which rules.

use crate::game::{HouseRules, LastTurns, Rules, STANDARD, Standing};
use crate::grid::Clearing;
use crate::rng::Rng;

/// Each has a network of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    Standard,
    House,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Player {
    Expert,
    /// The network that the training started from.
    Earlier,
    Careful,
    Public,
}

pub const DEFAULT_RULES: Rules = Rules {
    target_score: 100,
    max_rounds: 0,
    always_doubles: false,
    last_turns: LastTurns::EveryoneElse,
    house: STANDARD,
};

/// A new game, with an expert in one seat at least.
pub fn random_game(variant: Variant, rng: &mut Rng) -> (Standing, Vec<Player>) {
    let (players, mut rules, percent_with_options) = match variant {
        Variant::Standard => (standard_players(rng), DEFAULT_RULES, 25),
        Variant::House => {
            let seats = rng.pick(&[(2, 50), (3, 18), (4, 18), (5, 4), (6, 4), (7, 2), (8, 4)]);
            // The earlier network knows nothing of house rules, and closes as readily as people do.
            let mut players = vec![rng.pick(&[(Player::Expert, 1), (Player::Earlier, 1)]); seats];
            players[rng.below(seats)] = Player::Expert;
            (players, Rules { house: house_rules(rng), ..DEFAULT_RULES }, 50)
        }
    };
    if rng.percent(percent_with_options) {
        rules.target_score = rng.pick(&[(100, 4), (20, 1), (50, 2), (200, 1)]);
        rules.max_rounds = rng.pick(&[(0, 4), (1, 2), (2, 1), (3, 1), (5, 1)]);
        rules.always_doubles = rng.percent(40);
        rules.last_turns =
            rng.pick(&[(LastTurns::EveryoneElse, 1), (LastTurns::UpToStarter, 1), (LastTurns::Nobody, 1)]);
    }
    (Standing { rules, totals: vec![0; players.len()], rounds_played: 0 }, players)
}

fn standard_players(rng: &mut Rng) -> Vec<Player> {
    let seats = rng.pick(&[(2, 40), (3, 8), (4, 32), (5, 4), (6, 4), (7, 2), (8, 10)]);
    let kinds = [(Player::Careful, 30), (Player::Public, 20), (Player::Earlier, 40), (Player::Expert, 10)];
    let (kind, mixed) = (rng.pick(&kinds), rng.percent(20));
    let mut players: Vec<Player> = (0..seats).map(|_| if mixed { rng.pick(&kinds) } else { kind }).collect();
    players[rng.below(seats)] = Player::Expert;
    players
}

fn house_rules(rng: &mut Rng) -> HouseRules {
    let (rows, columns) = (rng.pick(&[(3, 7), (2, 7), (1, 6)]), rng.pick(&[(4, 6), (3, 6), (2, 4), (1, 4)]));
    let cards = rows * columns;
    if cards < 2 {
        return house_rules(rng);
    }
    let clearing = rng.pick(&[(Clearing::Columns, 2), (Clearing::ColumnsAndRows, 2), (Clearing::None, 1)]);
    let opening_cards = if cards > 2 && rng.percent(50) { 2 } else { 1 + rng.below(cards - 1) };
    let closer_multiplier = rng.pick(&[(2, 10), (1, 4), (3, 3), (5, 1), (7, 1), (10, 1)]);
    let closer_points = rng.pick(&[(0, 12), (5, 2), (10, 2), (25, 2), (50, 1), (100, 1)]);
    let house = HouseRules { rows, columns, opening_cards, clearing, closer_multiplier, closer_points };
    if house == STANDARD { house_rules(rng) } else { house }
}
