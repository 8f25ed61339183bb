//! The games that the expert learns from, and what each of its turns should have been worth.

use crate::baseline;
use crate::chance::Chance;
use crate::expert::{self, Decision};
use crate::features::Input;
use crate::game::{LastTurns, Round, Rules, Standing};
use crate::grid::{FACE_DOWN, Slot};
use crate::network::Network;

/// The λ of TD(λ).
const TRACE: f32 = 0.3;
/// In percent of turns, and of rounds.
const WHIMS: usize = 1;
const ODD_STARTS: usize = 20;
/// So that points still matter in a game that is all but won or lost.
const PER_POINT: f32 = 0.008;
/// A round's end is scored this many times, with other cards face down, to take luck out of the lesson.
const REDEALS: usize = 8;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Player {
    Expert,
    Careful,
    Public,
}

pub struct Lesson {
    pub inputs: Vec<Input>,
    pub target: f32,
}

pub const DEFAULT_RULES: Rules =
    Rules { target_score: 100, max_rounds: 0, always_doubles: false, last_turns: LastTurns::EveryoneElse };

/// A new game, with an expert in one seat at least.
pub fn any_game(chance: &mut Chance) -> (Standing, Vec<Player>) {
    let seats = chance.pick(&[(2, 22), (3, 10), (4, 46), (5, 6), (6, 5), (7, 3), (8, 8)]);
    let kinds = [(Player::Careful, 45), (Player::Public, 42), (Player::Expert, 13)];
    let (kind, mixed) = (chance.pick(&kinds), chance.percent(20));
    let mut players: Vec<Player> = (0..seats).map(|_| if mixed { chance.pick(&kinds) } else { kind }).collect();
    players[chance.below(seats)] = Player::Expert;
    let mut rules = DEFAULT_RULES;
    if chance.percent(25) {
        rules.target_score = chance.pick(&[(100, 4), (20, 1), (50, 2), (200, 1)]);
        rules.max_rounds = chance.pick(&[(0, 4), (1, 2), (2, 1), (3, 1), (5, 1)]);
        rules.always_doubles = chance.percent(40);
        rules.last_turns =
            chance.pick(&[(LastTurns::EveryoneElse, 1), (LastTurns::UpToStarter, 1), (LastTurns::Nobody, 1)]);
    }
    (Standing { rules, totals: vec![0; seats], rounds_played: 0 }, players)
}

/// Plays the round out. Baselines' decisions have no inputs and no values.
pub fn play(
    network: &Network,
    round: &mut Round,
    players: &[Player],
    whims: usize,
    chance: &mut Chance,
) -> Vec<Decision> {
    let mut decisions = Vec::new();
    loop {
        let decision = match players[round.current()] {
            Player::Expert => expert::choose(network, round, whims, chance),
            player => {
                let (turn, card) = baseline::choose(round, player == Player::Careful, chance);
                Decision { turn, card, inputs: Vec::new(), value: 0.0, prospect: 0.0 }
            }
        };
        let goes_on = round.play(decision.turn, decision.card);
        decisions.push(decision);
        if !goes_on {
            return decisions;
        }
    }
}

/// Plays a game, and adds a lesson for each turn of an expert.
pub fn learn_from_game(network: &Network, lessons: &mut Vec<Lesson>, chance: &mut Chance) {
    let (mut standing, players) = any_game(chance);
    while !standing.is_over() {
        let mut round = Round::deal(&standing, chance);
        if chance.percent(ODD_STARTS) {
            skip_ahead(&mut round, chance);
        }
        let decisions = play(network, &mut round, &players, WHIMS, chance);
        let mut targets = rewards(&round, chance);
        for (number, decision) in decisions.into_iter().enumerate().rev() {
            let seat = (round.starter + number) % round.seats();
            if players[seat] == Player::Expert {
                lessons.push(Lesson { inputs: decision.inputs, target: targets[seat] });
                // Starting from the prospect leaves out the luck of the draw, and the cost of a whim.
                targets[seat] = decision.prospect + TRACE * (targets[seat] - decision.value);
            }
        }
        standing = standing.after(&round.true_scores());
    }
}

/// Makes up the middle of a round, since people leave the expert tables that its own play would never reach.
fn skip_ahead(round: &mut Round, chance: &mut Chance) {
    for seat in 0..round.seats() {
        let (mut positions, luck): (Vec<usize>, _) = ((2..12).collect(), chance.below(8));
        chance.shuffle(&mut positions);
        for &position in &positions[..chance.below(14).min(9)] {
            let card = &mut round.dealt[12 * seat + position];
            for _ in 0..luck {
                let other = chance.below(round.draw_pile.len());
                if round.draw_pile[other] < *card {
                    std::mem::swap(card, &mut round.draw_pile[other]);
                }
            }
            if round.grids[seat].show(position, *card) {
                round.discard_pile.extend([*card; 3]);
            }
        }
    }
    let discarded = chance.below(round.draw_pile.len() / 2);
    round.discard_pile.extend(round.draw_pile.drain(..discarded));
    round.turns_played = round.seats() * chance.below(expert::FREE_LAPS);
}

/// What the round did for each seat's chance to win, on a scale that is alike in close and lopsided games.
fn rewards(round: &Round, chance: &mut Chance) -> Vec<f32> {
    let seats = round.seats();
    let face_down = (0..12 * seats).filter(|at| round.grids[at / 12].0[at % 12] == FACE_DOWN);
    let mut unseen: Vec<Slot> = face_down.map(|at| round.dealt[at]).chain(round.draw_pile.iter().copied()).collect();
    let mut rewards = vec![0.0; seats];
    for _ in 0..REDEALS {
        let mut left = unseen.len();
        let scores = round.scores(|_, _| {
            let picked = chance.below(left);
            left -= 1;
            unseen.swap(picked, left);
            unseen[left]
        });
        let after = round.standing.after(&scores);
        for (seat, reward) in rewards.iter_mut().enumerate() {
            let before = round.standing.chance_to_win(seat);
            let gained = (after.chance_to_win(seat) - before) / ((before * (1.0 - before)).sqrt() + 0.15);
            let lead = (scores.iter().sum::<i32>() - seats as i32 * scores[seat]) as f32 / (seats - 1) as f32;
            *reward += (gained + PER_POINT * lead) / REDEALS as f32;
        }
    }
    rewards
}
