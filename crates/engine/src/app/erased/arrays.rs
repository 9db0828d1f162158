//! [`GameArrays`] and [`ValueArrays`], for every game.

use itertools::Itertools;

use super::Erased;
use super::values::ErasedValues;
use crate::analysis::arrays::{
    Labels, Parts, Population, label, legal, push_row, row_names, step, values_of,
};
use crate::analysis::export::{Filter, Series, Target, export_rows};
use crate::app::any_arrays::{Among, GameArrays, ValueArrays};
use crate::error::Result;
use crate::runtime::{Control, threads};
use crate::solve::{Indexed, Solvable};

impl<G: Solvable> Erased<G> {
    fn map_rows<T>(
        &self,
        rows: &[i32],
        control: &Control,
        map: impl Fn(G::Position) -> T,
    ) -> Result<Vec<T>> {
        let parts = Parts::new(&self.game, rows)?;
        (0..parts.rows()).map(|row| control.check().and(parts.position(row)).map(&map)).collect()
    }
}

impl<G: Solvable> GameArrays for Erased<G> {
    fn part_names(&self) -> Vec<String> {
        row_names(&self.game)
    }

    fn rows(&self, positions: &[&str], control: &Control) -> Result<Vec<i32>> {
        let parts = threads::parts(positions.len() as u64).collect_vec();
        let read = |part: usize| {
            let mut cells = Vec::new();
            for row in parts[part].clone().map(|row| row as usize) {
                let position = self.read(positions[row]).map_err(|error| error.in_row(row))?;
                push_row(&self.game, &position, &mut cells);
            }
            Ok(cells)
        };
        let mut all = Vec::new();
        threads::stream(parts.len(), &read, &mut |cells| {
            all.extend(cells);
            control.check()
        })?;
        Ok(all)
    }

    fn check_rows(&self, rows: &[i32], control: &Control) -> Result<()> {
        self.map_rows(rows, control, drop).map(drop)
    }

    fn texts(&self, rows: &[i32], control: &Control) -> Result<Vec<String>> {
        self.map_rows(rows, control, |position| position.to_string())
    }

    fn legal(&self, rows: &[i32], control: &Control) -> Result<Vec<bool>> {
        legal(&Parts::new(&self.game, rows)?, control)
    }

    fn step(&self, rows: &[i32], actions: &[i32], control: &Control) -> Result<Vec<i32>> {
        step(&Parts::new(&self.game, rows)?, actions, control)
    }
}

impl<G: Solvable, V: Indexed<Game = G> + Send> ValueArrays for ErasedValues<G, V> {
    fn values(&self, rows: &[i32], control: &Control) -> Result<Vec<f32>> {
        values_of(&self.values, &Parts::new(&self.game.game, rows)?, &self.spare(control))
    }

    fn label(&self, rows: &[i32], control: &Control) -> Result<Labels> {
        label(&self.values, &Parts::new(&self.game.game, rows)?, &self.spare(control))
    }

    fn draw(&self, rows: u64, seed: u64, among: Among, control: &Control) -> Result<Vec<i32>> {
        let plan = self.values.plan();
        let population = match (among, self.reachable.get()) {
            (Among::All, _) => &Population::all(plan),
            (Among::Reachable, Some(traced)) => traced,
            (Among::Reachable, None) => {
                let traced = Population::reachable(plan, &self.spare(control))?;
                self.reachable.get_or_init(|| traced)
            }
        };
        population.draw(plan, rows, seed, &self.spare(control))
    }

    fn table(&self, filter: &Filter, control: &Control) -> Result<Vec<Series>> {
        let mut series = Vec::new();
        export_rows(&self.values, filter, Target::Memory(&mut series), &self.spare(control))?;
        Ok(series)
    }
}
