//! The games that the expert learns from, and the target value of each of its turns.

use crate::baseline;
use crate::expert::{self, Decision};
use crate::features::Input;
use crate::game::{Round, Standing};
use crate::grid::Slot;
use crate::network::Network;
use crate::rng::Rng;
use crate::tables::{Player, Variant, random_game};

/// The λ of TD(λ).
const LAMBDA: f32 = 0.3;
/// The share of turns in which the expert plays a random move.
const EXPLORATION_PERCENT: usize = 1;
/// The share of rounds that start from a made-up position.
const RANDOM_START_PERCENT: usize = 20;
/// On a small grid the totals may rise slowly, and one long game would crowd out the others.
const MAX_ROUNDS: usize = 20;
/// So that points still matter in a game that is all but won or lost.
const PER_POINT: f32 = 0.008;
/// A penalty harsher than doubling by this many points halves PER_POINT, lest it outweigh winning.
const HARSHNESS: f32 = 20.0;
/// The sum on which the harshness of a multiplier is judged.
const TYPICAL_CLOSING_SUM: i32 = 10;
/// A round's end is scored this many times, with other cards face down, to lower the variance of the reward.
const REDEALS: usize = 8;
/// Added to the standard deviation that divides a reward, which is near 0 in a lopsided game.
const DEVIATION_FLOOR: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Networks<'a> {
    pub expert: &'a Network,
    pub earlier: &'a Network,
}

pub struct Sample {
    pub inputs: Vec<Input>,
    pub target: f32,
}

/// Plays the round out. Baselines' decisions have no inputs and no values.
pub fn play(
    networks: Networks,
    round: &mut Round,
    players: &[Player],
    exploration_percent: usize,
    rng: &mut Rng,
) -> Vec<Decision> {
    let mut decisions = Vec::new();
    loop {
        let decision = match players[round.current()] {
            Player::Expert => expert::choose(networks.expert, round, exploration_percent, rng),
            Player::Earlier => expert::choose(networks.earlier, round, 0, rng),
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
pub fn collect_from_game(networks: Networks, variant: Variant, samples: &mut Vec<Sample>, rng: &mut Rng) {
    let (mut standing, players) = random_game(variant, rng);
    while !standing.is_over() && standing.rounds_played < MAX_ROUNDS {
        let mut round = Round::deal(&standing, rng);
        if rng.percent(RANDOM_START_PERCENT) {
            randomise_position(&mut round, rng);
        }
        let decisions = play(networks, &mut round, &players, EXPLORATION_PERCENT, rng);
        let mut targets = mean_rewards(&round, rng);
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
        let (mut positions, redraws): (Vec<usize>, _) =
            (round.grids[seat].face_down_positions().collect(), rng.below(8));
        rng.shuffle(&mut positions);
        for &position in &positions[..rng.below(positions.len() * 7 / 5).min(positions.len() - 1)] {
            let mut card = round.dealt[seat].0[position];
            for _ in 0..redraws {
                let other = rng.below(round.draw_pile.len());
                if round.draw_pile[other] < card {
                    std::mem::swap(&mut card, &mut round.draw_pile[other]);
                }
            }
            round.show(seat, position, card);
        }
    }
    let discarded = rng.below(round.draw_pile.len() / 2);
    round.discard_pile.extend(round.draw_pile.drain(..discarded));
    round.turns_played = round.seats() * rng.below(expert::FREE_LAPS);
}

/// For a round that is over.
fn mean_rewards(round: &Round, rng: &mut Rng) -> Vec<f32> {
    let seats = round.seats();
    let face_down = |seat: usize| round.grids[seat].face_down_positions().map(move |at| round.dealt[seat].0[at]);
    let mut unseen: Vec<Slot> = (0..seats).flat_map(face_down).chain(round.draw_pile.iter().copied()).collect();
    let mut rewards = vec![0.0; seats];
    for _ in 0..REDEALS {
        let mut left = unseen.len();
        let scores = round.scores(|_, _| {
            let picked = rng.below(left);
            left -= 1;
            unseen.swap(picked, left);
            unseen[left]
        });
        for (mean, reward) in rewards.iter_mut().zip(rewards_for(&round.standing, &scores)) {
            *mean += reward / REDEALS as f32;
        }
    }
    rewards
}

/// What a round did for each seat's chance to win, on a scale that is alike in close and lopsided games.
pub fn rewards_for(standing: &Standing, scores: &[i32]) -> Vec<f32> {
    let house = standing.rules.house;
    let extra_penalty = TYPICAL_CLOSING_SUM * (house.closer_multiplier - 2).max(0) + house.closer_points;
    let per_point = PER_POINT / (1.0 + extra_penalty as f32 / HARSHNESS);
    let (after, seats) = (standing.after(scores), scores.len());
    let reward = |seat: usize| {
        let before = standing.chance_to_win(seat);
        let gained = (after.chance_to_win(seat) - before) / ((before * (1.0 - before)).sqrt() + DEVIATION_FLOOR);
        let lead = (scores.iter().sum::<i32>() - seats as i32 * scores[seat]) as f32 / (seats - 1) as f32;
        gained + per_point * lead
    };
    (0..seats).map(reward).collect()
}
