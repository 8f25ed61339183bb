//! Learns the expert's weights by playing. `docs/bots.md` describes the method.

mod baseline;
mod expert;
mod features;
mod game;
mod grid;
mod network;
mod rng;
mod samples;
mod scales;

use game::{Round, Standing};
use network::{Network, Optimiser};
use rng::Rng;
use samples::{DEFAULT_RULES, Player, Sample};
use std::error::Error;

const USAGE: &str = "usage: trainer learn WEIGHTS SEED STEPS | trainer record WEIGHTS SEED GAMES";
const TRAINING_BATCH: usize = 512;
const NEW_SAMPLES_PER_STEP: usize = 256;
const REPLAY_CAPACITY: usize = 1 << 15;
const PEAK_LEARNING_RATE: f32 = 1e-3;
const WARM_UP_STEPS: f32 = 500.0;
const REPORTS: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, weights, seed, count] = &arguments[..] else { return Err(USAGE.into()) };
    let (mut rng, count) = (Rng(seed.parse()?), count.parse()?);
    match command.as_str() {
        "learn" => std::fs::write(weights, learn(count, &mut rng).to_bytes())?,
        "record" => record(&Network::from_bytes(&std::fs::read(weights)?), count, &mut rng),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn learn(steps: usize, rng: &mut Rng) -> Network {
    let (mut network, mut optimiser) = (Network::random(rng), Optimiser::new());
    let (mut fresh, mut replay_buffer): (Vec<Sample>, Vec<Sample>) = (Vec::new(), Vec::new());
    let mut squared_error = 0.0;
    for step in 1..=steps {
        while fresh.len() < NEW_SAMPLES_PER_STEP {
            samples::collect_from_game(&network, &mut fresh, rng);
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
        optimiser.step(&mut network, PEAK_LEARNING_RATE * share);
        if step % steps.div_ceil(REPORTS) == 0 {
            eprint!(
                "step {step}: error {:.4}",
                (squared_error / (TRAINING_BATCH * steps.div_ceil(REPORTS)) as f64).sqrt()
            );
            report(&network, 500);
            squared_error = 0.0;
        }
    }
    network
}

/// A rough share of wins against each baseline. `skyjo arena` gives the exact figures.
fn report(network: &Network, games: usize) {
    let rng = &mut Rng(0);
    for (rival, seats) in [(Player::Public, 2), (Player::Careful, 2), (Player::Public, 4), (Player::Careful, 4)] {
        let mut wins = 0.0;
        for game in 0..games {
            let mut players = vec![rival; seats];
            players[game % seats] = Player::Expert;
            let mut standing = Standing { rules: DEFAULT_RULES, totals: vec![0; seats], rounds_played: 0 };
            while !standing.is_over() {
                let mut round = Round::deal(&standing, rng);
                samples::play(network, &mut round, &players, 0, rng);
                standing = standing.after(&round.true_scores());
            }
            wins += standing.chance_to_win(game % seats);
        }
        eprint!(", {rival:?} at {seats}: {:.1}%", 100.0 * wins / games as f32);
    }
    eprintln!();
}

/// Prints games for `check.py`, a round a line, as JSON.
fn record(network: &Network, games: usize, rng: &mut Rng) {
    for _ in 0..games {
        let (mut standing, players) = samples::random_game(rng);
        while !standing.is_over() {
            let mut round = Round::deal(&standing, rng);
            let deck = [&round.dealt[..], &[round.top()]].concat();
            let turns: Vec<String> = samples::play(network, &mut round, &players, 0, rng)
                .iter()
                .map(|decision| format!(r#"["{:?}", {}, {}]"#, decision.turn, decision.card, decision.value))
                .collect();
            let (rules, first, scores) = (standing.rules, standing.rounds_played == 0, round.true_scores());
            standing = standing.after(&scores);
            println!(
                r#"{{"first": {first}, "last": {}, "players": {:?}, "rules": [{}, {}, {}, {}], "deck": {deck:?}, "turns": [{}], "scores": {scores:?}}}"#,
                standing.is_over(),
                players.iter().map(|player| format!("{player:?}")).collect::<Vec<_>>(),
                rules.target_score,
                rules.max_rounds,
                1 + u8::from(rules.always_doubles),
                rules.last_turns as u8,
                turns.join(", "),
            );
        }
    }
}
