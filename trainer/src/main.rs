//! Learns the expert's weights by playing. `docs/bots.md` describes the method.

mod baseline;
mod expert;
mod features;
mod game;
mod grid;
mod network;
mod rng;
mod roles;
mod samples;
mod scales;
mod tables;

use game::{Round, Rules};
use grid::Grid;
use network::{Network, Optimiser};
use rng::Rng;
use samples::{Networks, Sample};
use std::error::Error;
use std::io::Write;
use tables::Variant;

const USAGE: &str = "usage: trainer learn standard|house WEIGHTS SEED STEPS > NEW_WEIGHTS
       trainer record standard|house WEIGHTS SEED GAMES";
const TRAINING_BATCH: usize = 512;
const NEW_SAMPLES_PER_STEP: usize = 256;
const REPLAY_CAPACITY: usize = 1 << 15;
const WARM_UP_STEPS: f32 = 500.0;
const REPORTS: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, variant, weights, seed, count] = &arguments[..] else { return Err(USAGE.into()) };
    let (mut rng, count) = (Rng(seed.parse()?), count.parse()?);
    let variant = match variant.as_str() {
        "standard" => Variant::Standard,
        "house" => Variant::House,
        _ => return Err(USAGE.into()),
    };
    let network = Network::from_bytes(&std::fs::read(weights)?);
    match command.as_str() {
        "learn" => std::io::stdout().write_all(&learn(&network, variant, count, &mut rng).to_bytes())?,
        "record" => record(&network, variant, count, &mut rng),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// The starting weights know the standard game already, and a high rate would wash that out.
fn peak_learning_rate(variant: Variant) -> f32 {
    match variant {
        Variant::Standard => 3e-4,
        Variant::House => 1e-3,
    }
}

fn learn(start: &Network, variant: Variant, steps: usize, rng: &mut Rng) -> Network {
    let (mut network, mut optimiser) = (start.clone(), Optimiser::new());
    let (mut fresh, mut replay_buffer): (Vec<Sample>, Vec<Sample>) = (Vec::new(), Vec::new());
    let mut squared_error = 0.0;
    for step in 1..=steps {
        while fresh.len() < NEW_SAMPLES_PER_STEP {
            samples::collect_from_game(Networks { expert: &network, earlier: start }, variant, &mut fresh, rng);
        }
        for sample in fresh.drain(..NEW_SAMPLES_PER_STEP) {
            if replay_buffer.len() == REPLAY_CAPACITY {
                replay_buffer.swap_remove(rng.below(REPLAY_CAPACITY));
            }
            replay_buffer.push(sample);
        }
        for _ in 0..TRAINING_BATCH {
            let sample = &replay_buffer[rng.below(replay_buffer.len())];
            squared_error +=
                f64::from(network.add_gradient(&sample.inputs, sample.target, &mut optimiser.gradient).powi(2));
        }
        let share = (step as f32 / WARM_UP_STEPS).min(1.0 - step as f32 / steps as f32);
        optimiser.step(&mut network, peak_learning_rate(variant) * share);
        if step % steps.div_ceil(REPORTS) == 0 {
            eprintln!(
                "step {step}: error {:.4}",
                (squared_error / (TRAINING_BATCH * steps.div_ceil(REPORTS)) as f64).sqrt()
            );
            squared_error = 0.0;
        }
    }
    network
}

/// Prints games for `check.py`, a round a line, as JSON.
fn record(network: &Network, variant: Variant, games: usize, rng: &mut Rng) {
    for _ in 0..games {
        let (mut standing, players) = tables::random_game(variant, rng);
        while !standing.is_over() {
            let mut round = Round::deal(&standing, rng);
            let deck: Vec<_> = round.dealt.iter().flat_map(Grid::cards).chain([round.discard_pile[0]]).collect();
            let turns: Vec<String> =
                samples::play(Networks { expert: network, earlier: network }, &mut round, &players, 0, rng)
                    .iter()
                    .map(|decision| format!(r#"["{:?}", {}, {}]"#, decision.turn, decision.card, decision.value))
                    .collect();
            let scores = round.true_scores();
            let rewards = samples::rewards_for(&standing, &scores);
            standing = standing.after(&scores);
            println!(
                r#"{{"last": {}, "players": {:?}, "rules": {}, "deck": {deck:?}, "turns": [{}], "scores": {scores:?}, "rewards": {rewards:?}}}"#,
                standing.is_over(),
                players.iter().map(|player| format!("{player:?}")).collect::<Vec<_>>(),
                as_json(standing.rules),
                turns.join(", "),
            );
        }
    }
}

fn as_json(rules: Rules) -> String {
    let fields = [
        ("target_score", rules.target_score),
        ("max_rounds", rules.max_rounds as i32),
        ("doubling", 1 + i32::from(rules.always_doubles)),
        ("last_turns", rules.last_turns as i32),
        ("rows", rules.house.rows as i32),
        ("columns", rules.house.columns as i32),
        ("opening_cards", rules.house.opening_cards as i32),
        ("clearing", rules.house.clearing as i32),
        ("closer_multiplier", rules.house.closer_multiplier),
        ("closer_points", rules.house.closer_points),
    ];
    format!("{:?}", std::collections::BTreeMap::from(fields))
}
