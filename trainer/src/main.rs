//! Learns the expert's weights by playing. `docs/bots.md` describes the method.

mod baseline;
mod chance;
mod expert;
mod features;
mod game;
mod grid;
mod lessons;
mod network;

use chance::Chance;
use game::{Round, Standing};
use lessons::{DEFAULT_RULES, Lesson, Player};
use network::{Network, Optimiser};
use std::error::Error;

const USAGE: &str = "usage: trainer learn WEIGHTS SEED STEPS | trainer record WEIGHTS SEED GAMES";
const BATCH: usize = 512;
const NEW_LESSONS_PER_STEP: usize = 256;
const MEMORY: usize = 1 << 15;
const HIGHEST_RATE: f32 = 1e-3;
const WARM_UP_STEPS: f32 = 500.0;
const REPORTS: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, weights, seed, count] = &arguments[..] else { return Err(USAGE.into()) };
    let (mut chance, count) = (Chance(seed.parse()?), count.parse()?);
    match command.as_str() {
        "learn" => std::fs::write(weights, learn(count, &mut chance).to_bytes())?,
        "record" => record(&Network::from_bytes(&std::fs::read(weights)?), count, &mut chance),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn learn(steps: usize, chance: &mut Chance) -> Network {
    let (mut network, mut optimiser) = (Network::random(chance), Optimiser::new());
    let (mut fresh, mut memory): (Vec<Lesson>, Vec<Lesson>) = (Vec::new(), Vec::new());
    let mut squared_error = 0.0;
    for step in 1..=steps {
        while fresh.len() < NEW_LESSONS_PER_STEP {
            lessons::learn_from_game(&network, &mut fresh, chance);
        }
        for lesson in fresh.drain(..NEW_LESSONS_PER_STEP) {
            if memory.len() == MEMORY {
                memory.swap_remove(chance.below(MEMORY));
            }
            memory.push(lesson);
        }
        for _ in 0..BATCH {
            let lesson = &memory[chance.below(memory.len())];
            squared_error += f64::from(network.add_slope(&lesson.inputs, lesson.target, &mut optimiser.slope).powi(2));
        }
        let share = (step as f32 / WARM_UP_STEPS).min(1.0 - step as f32 / steps as f32);
        optimiser.step(&mut network, HIGHEST_RATE * share);
        if step % steps.div_ceil(REPORTS) == 0 {
            eprint!("step {step}: error {:.4}", (squared_error / (BATCH * steps.div_ceil(REPORTS)) as f64).sqrt());
            report(&network, 500);
            squared_error = 0.0;
        }
    }
    network
}

/// A rough share of wins against each baseline. The arena has the last word.
fn report(network: &Network, games: usize) {
    let chance = &mut Chance(0);
    for (rival, seats) in [(Player::Public, 2), (Player::Careful, 2), (Player::Public, 4), (Player::Careful, 4)] {
        let mut wins = 0.0;
        for game in 0..games {
            let mut players = vec![rival; seats];
            players[game % seats] = Player::Expert;
            let mut standing = Standing { rules: DEFAULT_RULES, totals: vec![0; seats], rounds_played: 0 };
            while !standing.is_over() {
                let mut round = Round::deal(&standing, chance);
                lessons::play(network, &mut round, &players, 0, chance);
                standing = standing.after(&round.true_scores());
            }
            wins += standing.chance_to_win(game % seats);
        }
        eprint!(", {rival:?} at {seats}: {:.1}%", 100.0 * wins / games as f32);
    }
    eprintln!();
}

/// Prints games for `check.py`, a round a line, as JSON.
fn record(network: &Network, games: usize, chance: &mut Chance) {
    for _ in 0..games {
        let (mut standing, players) = lessons::any_game(chance);
        while !standing.is_over() {
            let mut round = Round::deal(&standing, chance);
            let deck = [&round.dealt[..], &[round.top()]].concat();
            let turns: Vec<String> = lessons::play(network, &mut round, &players, 0, chance)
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
