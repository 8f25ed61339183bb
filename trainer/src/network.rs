//! Two layers of ReLU units and one output, and how they learn.

use crate::features::{INPUTS, Input};

pub const FIRST: usize = 128;
pub const SECOND: usize = 32;
const BIASES: usize = FIRST;
const OUTPUT: usize = FIRST + 1;
/// The file holds every weight as a little-endian i16, in units of one over this.
const FIXED_POINT: f32 = 4096.0;
/// How many tables are valued at once, to keep the processor's multipliers busy.
pub const EVALUATION_BATCH: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<const WIDTH: usize>(pub [f32; WIDTH]);

impl<const WIDTH: usize> Row<WIDTH> {
    pub const ZERO: Self = Row([0.0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self, times: f32) {
        for unit in 0..WIDTH {
            self.0[unit] = other.0[unit].mul_add(times, self.0[unit]);
        }
    }

    #[inline(always)]
    pub fn relu(mut self) -> Self {
        for unit in &mut self.0 {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        self
    }

    /// Summed in halves, which vector instructions can do in the order written.
    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        let mut terms: [f32; WIDTH] = std::array::from_fn(|unit| self.0[unit] * other.0[unit]);
        let mut half = WIDTH / 2;
        while half > 0 {
            for unit in 0..half {
                terms[unit] += terms[unit + half];
            }
            half /= 2;
        }
        terms[0]
    }
}

#[derive(Clone)]
pub struct Network {
    pub first: Vec<Row<FIRST>>,
    /// A row for each first unit, then the biases, then the output's weights.
    second: Vec<Row<SECOND>>,
}

impl Network {
    pub fn zero() -> Network {
        Network { first: vec![Row::ZERO; INPUTS], second: vec![Row::ZERO; FIRST + 2] }
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.first.iter_mut().map(|row| &mut row.0[..]).chain(self.second.iter_mut().map(|row| &mut row.0[..]))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.clone()
            .rows()
            .flatten()
            .flat_map(|weight| ((*weight * FIXED_POINT).round() as i16).to_le_bytes())
            .collect()
    }

    /// New inputs come last, and start with weights of 0 in a file that is older than they are.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        let mut network = Network::zero();
        let inputs = (bytes.len() / 2 - network.second.len() * SECOND) / FIRST;
        assert!(inputs <= INPUTS, "these weights are of another network");
        network.first.truncate(inputs);
        for (weight, pair) in network.rows().flatten().zip(bytes.chunks(2)) {
            *weight = f32::from(i16::from_le_bytes([pair[0], pair[1]])) / FIXED_POINT;
        }
        network.first.resize(INPUTS, Row::ZERO);
        network
    }

    #[inline(always)]
    pub fn sum(&self, inputs: &[Input]) -> Row<FIRST> {
        let mut sum = Row::ZERO;
        self.add_rows(&mut sum, inputs);
        sum
    }

    #[inline(always)]
    pub fn add_rows(&self, sum: &mut Row<FIRST>, inputs: &[Input]) {
        // A copy, which can stay in the processor's registers.
        let mut copy = *sum;
        for &(row, amount) in inputs {
            if amount != 0.0 {
                copy.add(&self.first[row], amount);
            }
        }
        *sum = copy;
    }

    #[inline(never)]
    fn second_layer<const TABLES: usize>(&self, firsts: &[Row<FIRST>; TABLES]) -> [Row<SECOND>; TABLES] {
        let mut seconds = [self.second[BIASES]; TABLES];
        for (unit, weights) in self.second[..FIRST].iter().enumerate() {
            for table in 0..TABLES {
                seconds[table].add(weights, firsts[table].0[unit]);
            }
        }
        seconds
    }

    pub fn values(&self, firsts: &[Row<FIRST>; EVALUATION_BATCH]) -> [f32; EVALUATION_BATCH] {
        self.second_layer(firsts).each_ref().map(|second| self.output(second))
    }

    /// If it is inlined, the compiler gathers across the tables, which is many times slower.
    #[inline(never)]
    fn output(&self, second: &Row<SECOND>) -> f32 {
        second.relu().dot(&self.second[OUTPUT])
    }

    /// Adds the gradient of half the squared error to `gradient`, and returns the error.
    pub fn add_gradient(&self, inputs: &[Input], target: f32, gradient: &mut Network) -> f32 {
        let first = self.sum(inputs).relu();
        let second = self.second_layer(&[first])[0].relu();
        let error = second.dot(&self.second[OUTPUT]) - target;
        gradient.second[OUTPUT].add(&second, error);
        let delta = |unit: usize| if second.0[unit] > 0.0 { error * self.second[OUTPUT].0[unit] } else { 0.0 };
        let second_delta = Row(std::array::from_fn(delta));
        gradient.second[BIASES].add(&second_delta, 1.0);
        let mut first_delta = Row::ZERO;
        for unit in (0..FIRST).filter(|&unit| first.0[unit] > 0.0) {
            gradient.second[unit].add(&second_delta, first.0[unit]);
            first_delta.0[unit] = self.second[unit].dot(&second_delta);
        }
        for &(row, amount) in inputs {
            gradient.first[row].add(&first_delta, amount);
        }
        error
    }
}

// The decay rates of Adam's two moments: 1 - β1 and 1 - β2.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.002;
const EPSILON: f32 = 0.01;
const WEIGHT_DECAY: f32 = 0.01;
/// Keeps the moments of idle weights clear of subnormal numbers, which are slow.
const TINY: f32 = 1e-20;

/// Adam, with weight decay.
pub struct Optimiser {
    pub gradient: Network,
    mean: Network,
    square: Network,
}

impl Optimiser {
    pub fn new() -> Optimiser {
        Optimiser { gradient: Network::zero(), mean: Network::zero(), square: Network::zero() }
    }

    pub fn step(&mut self, network: &mut Network, rate: f32) {
        let moments = self.mean.rows().zip(self.square.rows());
        for ((weights, gradients), (means, squares)) in network.rows().zip(self.gradient.rows()).zip(moments) {
            for (((weight, gradient), mean), square) in weights.iter_mut().zip(gradients).zip(means).zip(squares) {
                *mean += MEAN_RATE * (*gradient + TINY - *mean);
                *square += SQUARE_RATE * (*gradient * *gradient + TINY - *square);
                *weight -= rate * (*mean / (square.sqrt() + EPSILON) + WEIGHT_DECAY * *weight);
                *gradient = 0.0;
            }
        }
    }
}
