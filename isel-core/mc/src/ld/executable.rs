//! Writes a linked program as an ELF executable.

use super::Linked;
use super::input::Binding;
use super::layout::Part;
use object::elf::{self, SectionFlags};
use object::write::elf::{
    Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader, Sym,
};

/// A loader that maps the file needs offsets and addresses to agree within a page.
const PAGE_BYTES: u64 = 1 << 12;

pub(super) struct Named<'a> {
    pub name: &'a [u8],
    pub address: u64,
    pub size: u64,
    pub is_function: bool,
    pub is_local: bool,
    /// The object's number and the section's.
    pub home: Option<super::Id>,
}

impl Linked<'_> {
    /// The symbols of the program, the local ones first.
    pub(super) fn symbols(&self) -> Vec<Named<'_>> {
        let (linker, mut all) = (&self.linker, Vec::new());
        for (number, object) in linker.objects.iter().enumerate() {
            for (index, symbol) in object.symbols.iter().enumerate() {
                let is_own = linker.definition((number, index)) == Some((number, index));
                if let Some(address) = linker.address_of((number, index)).filter(|_| {
                    is_own && !symbol.name.is_empty() && !symbol.name.starts_with(b".L")
                }) {
                    let (is_local, home) =
                        (symbol.binding == Binding::Local, linker.home((number, index)));
                    all.push(Named {
                        name: &symbol.name,
                        address,
                        size: symbol.size,
                        is_function: symbol.is_function,
                        is_local,
                        home,
                    });
                }
            }
        }
        let own =
            self.layout.own_symbols.iter().filter(|each| !linker.globals.contains_key(each.0));
        all.extend(own.map(|(name, &address)| Named {
            name,
            address,
            size: 0,
            is_function: false,
            is_local: false,
            home: None,
        }));
        all.sort_by_key(|symbol| (!symbol.is_local, symbol.address, symbol.name));
        all
    }

    pub(super) fn executable(&self) -> Result<Vec<u8>, String> {
        let (subtarget, layout) = (self.linker.subtarget, &self.layout);
        let machine = elf::Machine(subtarget.output().elf.map_or(0, |format| format.machine));
        let encoder = Encoder::new(
            crate::elf::endianness(subtarget),
            subtarget.pointer().bytes() == 8,
            machine,
        );
        let mut file =
            vec![0; (encoder.file_header_size() + 2 * encoder.program_header_size()) as usize];
        let mut segment = |start: u64, end: u64, load: u64, size: u64, p_flags| {
            let p_offset = file.len() as u64 + start.wrapping_sub(file.len() as u64) % PAGE_BYTES;
            file.resize(p_offset as usize, 0);
            file.extend_from_slice(&self.image[(load - layout.origin) as usize..][..size as usize]);
            ProgramHeader {
                p_type: elf::PT_LOAD,
                p_flags,
                p_offset,
                p_vaddr: start,
                p_paddr: load,
                p_filesz: size,
                p_memsz: end - start,
                p_align: PAGE_BYTES,
            }
        };
        let (origin, data) = (layout.origin, &layout.data);
        let segments = [
            segment(
                origin,
                layout.rodata.end,
                origin,
                layout.rodata.end - origin,
                elf::PF_R | elf::PF_X,
            ),
            segment(
                data.start,
                layout.stack.end,
                layout.data_load,
                data.end - data.start,
                elf::PF_R | elf::PF_W,
            ),
        ];

        let mut strings = vec![0];
        let mut string = |name: &[u8]| {
            strings.extend([name, b"\0"].concat());
            (strings.len() - name.len() - 1) as u32
        };
        let header = |(index, part): (usize, &Part)| {
            let segment = &segments[usize::from(index >= 2)];
            let more = [elf::SHF_EXECINSTR.0, 0].get(index).copied().unwrap_or(elf::SHF_WRITE.0);
            SectionHeader {
                sh_name: string(part.name.as_bytes()),
                sh_type: if index < 3 { elf::SHT_PROGBITS } else { elf::SHT_NOBITS },
                sh_flags: SectionFlags(elf::SHF_ALLOC.0 | more),
                sh_addr: part.start,
                sh_offset: segment.p_offset + (part.start - segment.p_vaddr).min(segment.p_filesz),
                sh_size: part.end - part.start,
                sh_addralign: 1,
                ..SectionHeader::default()
            }
        };
        let mut headers: Vec<_> = layout.parts().into_iter().enumerate().map(header).collect();

        let numbers: rustc_hash::FxHashMap<_, _> = (1..)
            .zip(layout.parts())
            .flat_map(|(number, part)| part.members.iter().map(move |&id| (id, number)))
            .collect();
        let (symbols, mut table) = (self.symbols(), Vec::new());
        encoder.null_symbol(&mut table);
        for symbol in &symbols {
            let kind = if symbol.is_function {
                elf::STT_FUNC
            } else if symbol.size > 0 {
                elf::STT_OBJECT
            } else {
                elf::STT_NOTYPE
            };
            let (section, st_info) = (
                symbol.home.map(|home| numbers[&home]),
                kind | if symbol.is_local { elf::STB_LOCAL } else { elf::STB_GLOBAL },
            );
            let (st_name, st_other) = (string(symbol.name), elf::SymbolOther(0));
            encoder.symbol(
                &mut table,
                &Sym {
                    section,
                    st_name,
                    st_info,
                    st_other,
                    st_shndx: elf::SHN_ABS,
                    st_value: symbol.address,
                    st_size: symbol.size,
                },
            );
        }
        let (string_table, locals) = (
            headers.len() as u32 + 2,
            1 + symbols.partition_point(|symbol| symbol.is_local) as u32,
        );
        let names = [string(b".symtab"), string(b".strtab")];
        let tables = [
            (encoder.symtab_section_header(string_table, locals), table),
            (encoder.strtab_section_header(), strings),
        ];
        for (sh_name, (header, bytes)) in names.into_iter().zip(tables) {
            file.resize(file.len().next_multiple_of(8), 0);
            headers.push(SectionHeader {
                sh_name,
                sh_offset: file.len() as u64,
                sh_size: bytes.len() as u64,
                ..header
            });
            file.extend(bytes);
        }

        file.resize(file.len().next_multiple_of(8), 0);
        let shape = FileHeaderLayout {
            e_phoff: encoder.file_header_size(),
            segment_num: 2,
            e_shoff: file.len() as u64,
            section_num: string_table + 1,
            shstrtab_index: string_table,
        };
        encoder.null_section_header(&mut file, &shape);
        headers.iter().for_each(|header| encoder.section_header(&mut file, header));
        let e_flags = elf::FileFlags(
            self.linker.objects.iter().fold(0, |flags, object| flags | object.flags),
        );
        let (header, mut start) = (
            FileHeader {
                e_type: elf::ET_EXEC,
                e_machine: machine,
                e_entry: self.entry,
                e_flags,
                ..FileHeader::default()
            },
            Vec::new(),
        );
        encoder.file_header(&mut start, &header, &shape).map_err(|error| error.to_string())?;
        segments.iter().for_each(|segment| encoder.program_header(&mut start, segment));
        file[..start.len()].copy_from_slice(&start);
        Ok(file)
    }
}
