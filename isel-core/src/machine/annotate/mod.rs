//! Adds labels and lines to the final code, for the unwinder and the debugger. No earlier pass sees
//! them, so they cannot change an instruction.

mod variables;

pub(crate) use variables::Place;

use super::Context;
use super::allocation::Allocation;
use super::emit::Trail;
use super::emit::placement::Graph;
use super::frame::FrameLayout;
use isel_mc::code::{CallRange, Code, Item, Label, Line};
use rustc_hash::FxHashMap;

/// The line of an instruction, and any number for its scope.
pub(crate) type LineAt<'a> = &'a dyn Fn(isel_mc::Location) -> Option<(Line, u32)>;

/// From this label on, the piece of a variable is in this place, by this binding.
pub(crate) type Change = (Label, u32, Option<(Place, u32)>);

/// What the debugger is to be told of a function, apart from its lines.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// Each scope lasts until the next.
    pub scopes: Vec<(Label, u32)>,
    pub changes: Vec<Change>,
    /// The place of each of the function's `fixed_bindings`.
    pub fixed: Vec<Option<Place>>,
}

/// What happens just before an item.
#[derive(Clone, Copy)]
enum Event {
    /// The code of a block starts, or the epilogue has; nothing is known of the variables.
    Forget,
    /// The code of this instruction starts.
    Instruction(isel_mc::Location),
    /// A call, with an index into the function's `invokes` if it is one.
    Call(Option<u32>),
    Variable(u32, Option<(Place, u32)>),
}

#[derive(Default)]
pub(super) struct Annotator {
    pub notes: Notes,
    /// By rank, each with the index of its item among the pieces.
    events: Vec<(u32, Event)>,
    starts: Vec<usize>,
    tracker: variables::Tracker,
    items: Vec<Item>,
}

/// Follows the final code, and notes what changes at each instruction.
#[derive(Default)]
struct Cursor {
    /// As noted, and as they will be at the next instruction.
    line: [Option<(Line, u32)>; 2],
    is_new_block: bool,
    has_left_prologue: bool,
    places: FxHashMap<u32, (Place, u32)>,
    pending: std::collections::BTreeMap<u32, Option<(Place, u32)>>,
    /// The pad of the next call, if the next instruction is one.
    call: Option<Option<(Label, u32)>>,
}

impl Annotator {
    pub fn run(
        &mut self,
        context: &Context,
        (allocation, layout): (&Allocation, &FrameLayout),
        (graph, trail): (&Graph, &Trail),
        code: &mut Code,
    ) {
        self.notes = Notes::default();
        self.events.clear();
        self.starts.clear();
        self.tracker.solve(context, allocation);
        for rank in 0..context.flow.nodes.len() as u32 {
            let start = self.events.len();
            self.starts.push(start);
            self.list_events(context, (allocation, layout), trail, rank);
            self.events[start..].sort_by_key(|event| event.0);
        }
        self.starts.push(self.events.len());
        let fixed = context.function.fixed_bindings.iter();
        self.notes.fixed =
            fixed.map(|each| variables::constant_place(context, layout, each.source)).collect();
        self.rewrite(context, graph, trail, code);
    }

    fn list_events(
        &mut self,
        context: &Context,
        places: (&Allocation, &FrameLayout),
        trail: &Trail,
        rank: u32,
    ) {
        let function = context.function;
        let block = context.flow.nodes[rank as usize].block;
        for index in context.block(rank).insts.clone() {
            let (inst, span) = (function.insts[index as usize], &trail.insts[index as usize]);
            if context.options.line_at.is_some() {
                self.events.push((span.edits, Event::Instruction(inst.location)));
            }
            if function.is_call(inst) && !function.exceptions.invokes.is_empty() {
                let invoke =
                    function.invoke_of(block).filter(|_| function.last_call(block) == Some(index));
                self.events.push((span.items.start, Event::Call(invoke)));
            }
        }
        let events = &mut self.events;
        self.tracker.replay(context, places, trail, rank, &mut |item, piece, place| {
            events.push((item, Event::Variable(piece, place)))
        });
    }

    fn rewrite(&mut self, context: &Context, graph: &Graph, trail: &Trail, code: &mut Code) {
        let mut events = Vec::new();
        for (span, rank) in &trail.placed {
            events.push((span.start, Event::Forget));
            let Some(rank) = rank else { continue };
            let first = trail.first_items[*rank as usize];
            let own = &self.events[self.starts[*rank as usize]..self.starts[*rank as usize + 1]];
            let placed = own.iter().map(|&(item, event)| (span.start + item - first, event));
            // The rest happen in a tail that others share.
            events.extend(placed.filter(|event| event.0 <= span.end));
        }
        // The epilogue's first instruction still finds the variables.
        events.extend(trail.epilogues.iter().map(|at| (at + 1, Event::Variable(u32::MAX, None))));
        events.sort_by_key(|event| event.0);

        let [start, end] = [code.label_count, code.label_count + 1].map(Label);
        (code.bounds, code.label_count) = (Some([start, end]), code.label_count + 2);
        std::mem::swap(&mut self.items, &mut code.items);
        code.items.clear();
        code.items.push(Item::Label(start));
        let (mut cursor, mut events, prologue_items) =
            (Cursor::default(), events.into_iter().peekable(), code.prologue_items);
        cursor.line[1] =
            context.options.line_at.and_then(|line_at| line_at(context.function.location));
        for (index, &item) in (0..).zip(&self.items) {
            if index == prologue_items {
                code.prologue_items = code.items.len() as u32;
            }
            while let Some((_, event)) = events.next_if(|event| event.0 <= index) {
                cursor.take(context, (graph, trail), event);
            }
            if matches!(item, Item::Inst { .. } | Item::Asm { .. }) {
                cursor.note(code, &mut self.notes);
            }
            code.items.push(item);
        }
        code.items.push(Item::Label(end));
    }
}

impl Cursor {
    fn forget_variables(&mut self) {
        self.pending.clear();
        self.pending.extend(self.places.keys().map(|&piece| (piece, None)));
    }

    fn take(&mut self, context: &Context, (graph, trail): (&Graph, &Trail), event: Event) {
        match event {
            Event::Forget => {
                self.forget_variables();
                self.is_new_block = true;
                // The line before belongs to other code, unless that is the prologue.
                if let (Some((line, _)), true) = (&mut self.line[1], self.has_left_prologue) {
                    (line.line, line.column) = (0, 0);
                }
            }
            Event::Instruction(location) => {
                let is_located = location != context.function.location;
                let found = context
                    .options
                    .line_at
                    .filter(|_| is_located)
                    .and_then(|line_at| line_at(location));
                if let Some((line, scope)) =
                    found.filter(|found| found.0.line != 0 || self.has_left_prologue)
                {
                    let ends_prologue = !self.has_left_prologue;
                    self.line[1] = Some((Line { ends_prologue, ..line }, scope));
                }
            }
            Event::Call(invoke) => {
                self.call = Some(invoke.map(|index| {
                    let pad = context.function.exceptions.invokes[index as usize].1;
                    (Label(graph.resolve(trail.landings[index as usize])), pad)
                }));
            }
            Event::Variable(u32::MAX, _) => self.forget_variables(),
            Event::Variable(piece, place) => _ = self.pending.insert(piece, place),
        }
    }

    /// Adds what must come before the next instruction.
    fn note(&mut self, code: &mut Code, notes: &mut Notes) {
        let Code { items, label_count, call_ranges, .. } = code;
        let mut made = None;
        let mut here = || {
            *made.get_or_insert_with(|| {
                items.push(Item::Label(Label(*label_count)));
                Label(std::mem::replace(label_count, *label_count + 1))
            })
        };
        if let Some(pad) =
            self.call.take().filter(|&pad| call_ranges.last().is_none_or(|last| last.pad != pad))
        {
            call_ranges.push(CallRange { start: here(), pad });
        }
        while let Some((piece, place)) = self.pending.pop_first() {
            let old = match place {
                Some(place) => self.places.insert(piece, place),
                None => self.places.remove(&piece),
            };
            if old != place {
                notes.changes.push((here(), piece, place));
            }
        }
        let [old, Some((line, scope))] = self.line else { return };
        if old.is_none_or(|old| old.1 != scope) {
            notes.scopes.push((here(), scope));
        }
        let is_new_line = old.is_none_or(|(old, _)| (old.file, old.line) != (line.file, line.line));
        let is_statement =
            is_new_line | std::mem::take(&mut self.is_new_block) | line.ends_prologue;
        if is_statement || old.is_some_and(|old| old.0.column != line.column) {
            items.push(Item::Line(Line { is_statement: is_statement && line.line != 0, ..line }));
        }
        self.has_left_prologue |= line.ends_prologue;
        self.line = [Some((Line { ends_prologue: false, ..line }, scope)); 2];
    }
}
