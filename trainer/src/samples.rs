//! The games that the expert learns from, and the target value of each of its turns.

use crate::baseline;
use crate::expert::{self, Decision};
use crate::features::Input;
use crate::game::{LastTurns, Round, Rules, Standing};
use crate::grid::{FACE_DOWN, GRID_SIZE, HEIGHT, Slot};
use crate::network::Network;
use crate::rng::Rng;

/// The λ of TD(λ).
const LAMBDA: f32 = 0.3;
/// The share of turns in which the expert plays a random move.
const EXPLORATION_PERCENT: usize = 1;
/// The share of rounds that start from a made-up position.
const RANDOM_START_PERCENT: usize = 20;
/// So that points still matter in a game that is all but won or lost.
const PER_POINT: f32 = 0.008;
/// A round's end is scored this many times, with other cards face down, to lower the variance of the reward.
const REDEALS: usize = 8;
/// Added to the standard deviation that divides a reward, which is near 0 in a lopsided game.
const DEVIATION_FLOOR: f32 = 0.15;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Player {
    Expert,
    Careful,
    Public,
}

pub struct Sample {
    pub inputs: Vec<Input>,
    pub target: f32,
}

pub const DEFAULT_RULES: Rules =
    Rules { target_score: 100, max_rounds: 0, always_doubles: false, last_turns: LastTurns::EveryoneElse };

/// A new game, with an expert in one seat at least.
pub fn random_game(rng: &mut Rng) -> (Standing, Vec<Player>) {
    let seats = rng.pick(&[(2, 22), (3, 10), (4, 46), (5, 6), (6, 5), (7, 3), (8, 8)]);
    let kinds = [(Player::Careful, 45), (Player::Public, 42), (Player::Expert, 13)];
    let (kind, mixed) = (rng.pick(&kinds), rng.percent(20));
    let mut players: Vec<Player> = (0..seats).map(|_| if mixed { rng.pick(&kinds) } else { kind }).collect();
    players[rng.below(seats)] = Player::Expert;
    let mut rules = DEFAULT_RULES;
    if rng.percent(25) {
        rules.target_score = rng.pick(&[(100, 4), (20, 1), (50, 2), (200, 1)]);
        rules.max_rounds = rng.pick(&[(0, 4), (1, 2), (2, 1), (3, 1), (5, 1)]);
        rules.always_doubles = rng.percent(40);
        rules.last_turns =
            rng.pick(&[(LastTurns::EveryoneElse, 1), (LastTurns::UpToStarter, 1), (LastTurns::Nobody, 1)]);
    }
    (Standing { rules, totals: vec![0; seats], rounds_played: 0 }, players)
}

/// Plays the round out. Baselines' decisions have no inputs and no values.
pub fn play(
    network: &Network,
    round: &mut Round,
    players: &[Player],
    exploration_percent: usize,
    rng: &mut Rng,
) -> Vec<Decision> {
    let mut decisions = Vec::new();
    loop {
        let decision = match players[round.current()] {
            Player::Expert => expert::choose(network, round, exploration_percent, rng),
            player => {
                let (turn, card) = baseline::choose(round, player == Player::Careful, rng);
                Decision { turn, card, inputs: Vec::new(), value: 0.0, value_before_draw: 0.0 }
            }
        };
        let goes_on = round.play(decision.turn, decision.card);
        decisions.push(decision);
        if !goes_on {
            return decisions;
        }
    }
}

/// Plays a game, and adds a sample for each turn of an expert.
pub fn collect_from_game(network: &Network, samples: &mut Vec<Sample>, rng: &mut Rng) {
    let (mut standing, players) = random_game(rng);
    while !standing.is_over() {
        let mut round = Round::deal(&standing, rng);
        if rng.percent(RANDOM_START_PERCENT) {
            randomise_position(&mut round, rng);
        }
        let decisions = play(network, &mut round, &players, EXPLORATION_PERCENT, rng);
        let mut targets = rewards(&round, rng);
        for (number, decision) in decisions.into_iter().enumerate().rev() {
            let seat = (round.starter + number) % round.seats();
            if players[seat] == Player::Expert {
                samples.push(Sample { inputs: decision.inputs, target: targets[seat] });
                // The value before the draw leaves out the luck of the draw, and the cost of exploring.
                targets[seat] = decision.value_before_draw + LAMBDA * (targets[seat] - decision.value);
            }
        }
        standing = standing.after(&round.true_scores());
    }
}

/// Makes up a mid-round position, since people hand the expert positions that its own play would never reach.
fn randomise_position(round: &mut Round, rng: &mut Rng) {
    for seat in 0..round.seats() {
        let (mut positions, redraws): (Vec<usize>, _) = ((2..GRID_SIZE).collect(), rng.below(8));
        rng.shuffle(&mut positions);
        for &position in &positions[..rng.below(14).min(9)] {
            let card = &mut round.dealt[GRID_SIZE * seat + position];
            for _ in 0..redraws {
                let other = rng.below(round.draw_pile.len());
                if round.draw_pile[other] < *card {
                    std::mem::swap(card, &mut round.draw_pile[other]);
                }
            }
            if round.grids[seat].show(position, *card) {
                round.discard_pile.extend([*card; HEIGHT]);
            }
        }
    }
    let discarded = rng.below(round.draw_pile.len() / 2);
    round.discard_pile.extend(round.draw_pile.drain(..discarded));
    round.turns_played = round.seats() * rng.below(expert::FREE_LAPS);
}

/// What the round did for each seat's chance to win, on a scale that is alike in close and lopsided games.
fn rewards(round: &Round, rng: &mut Rng) -> Vec<f32> {
    let seats = round.seats();
    let face_down = (0..GRID_SIZE * seats).filter(|at| round.grids[at / GRID_SIZE].0[at % GRID_SIZE] == FACE_DOWN);
    let mut unseen: Vec<Slot> = face_down.map(|at| round.dealt[at]).chain(round.draw_pile.iter().copied()).collect();
    let mut rewards = vec![0.0; seats];
    for _ in 0..REDEALS {
        let mut left = unseen.len();
        let scores = round.scores(|_, _| {
            let picked = rng.below(left);
            left -= 1;
            unseen.swap(picked, left);
            unseen[left]
        });
        let after = round.standing.after(&scores);
        for (seat, reward) in rewards.iter_mut().enumerate() {
            let before = round.standing.chance_to_win(seat);
            let gained = (after.chance_to_win(seat) - before) / ((before * (1.0 - before)).sqrt() + DEVIATION_FLOOR);
            let lead = (scores.iter().sum::<i32>() - seats as i32 * scores[seat]) as f32 / (seats - 1) as f32;
            *reward += (gained + PER_POINT * lead) / REDEALS as f32;
        }
    }
    rewards
}
