//! The scaled backward pass.

use fearless_simd::{Level, Simd, f64x4, prelude::*};

use super::column::{Workspace, with_columns};
use super::forward::Forward;
use super::layout::Layout;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::matrix::{Sweep, dispatch, quad, set_quad};

/// Takes the results of a backward pass, from the last position to the first.
pub(crate) trait Visitor {
    /// `alpha` times `beta` is the state posteriors at `position`.
    fn states(&mut self, position: usize, alpha: &[f64], beta: &[f64]);

    /// `before[i]` times the scaled transition times `onward[j]` is the posterior of moving from
    /// `i` into `j` at `position`.
    fn transitions<S: Simd>(&mut self, simd: S, position: usize, before: &[f64], onward: &[f64]);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Backward {
    workspace: Workspace,
    spare: Vec<f64>,
}

impl Backward {
    /// Follows a successful [`Forward::fill_table`] over the same input.
    pub fn run(
        &mut self,
        level: Level,
        layout: &Layout,
        input: &BoundInput,
        forward: &Forward,
        visitor: &mut impl Visitor,
    ) {
        let Self { workspace, spare } = self;
        dispatch!(level, simd => with_columns!(layout.width(), spare, |beta, onward| {
            backward_pass(simd, workspace, layout, input, forward, visitor, [beta, onward])
        }));
    }
}

#[inline(always)]
fn backward_pass<S: Simd>(
    simd: S,
    workspace: &mut Workspace,
    layout: &Layout,
    input: &BoundInput,
    forward: &Forward,
    visitor: &mut impl Visitor,
    [beta, onward]: [&mut [f64]; 2],
) {
    let width = beta.len();
    let end = layout.end(input.weights, input.end);
    let mass = forward.ending_mass(&end);
    beta.iter_mut().zip(&end.weights[..width]).for_each(|(beta, end)| *beta = end / mass);
    let zero = f64x4::splat(simd, 0.0);
    for position in (0..input.len()).rev() {
        let alpha = &forward.table[position * width..][..width];
        visitor.states(position, alpha, beta);
        if position == 0 {
            break;
        }
        let (emissions, _) = workspace.emissions(layout, input, position, width);
        for at in 0..width / 4 {
            // A state that no path reaches has no bound on its beta, so it is left out.
            let weights = quad(simd, emissions, at) * forward.factors[position];
            let weights = quad(simd, alpha, at).simd_gt(zero).select(weights, zero);
            set_quad(onward, at, weights * quad(simd, beta, at));
        }
        visitor.transitions(
            simd,
            position,
            &forward.table[(position - 1) * width..][..width],
            onward,
        );
        workspace.multiply(simd, input, Sweep::at(position), onward, &layout.incoming, beta);
    }
}
