// Features, processors, and the predicates that test them.

// A feature that -mattr=+name turns on. Predicates know it as `fieldName`.
class SubtargetFeature<string name, string fieldName, string value = "true",
                       string description = "", list<SubtargetFeature> implies = []> {
  string Name = name;
  string FieldName = fieldName;
  string Value = value;
  string Desc = description;
  list<SubtargetFeature> Implies = implies;
  string CpuInfoName = name;  // How /proc/cpuinfo lists it, for -mcpu=native.
  bit isUsual = false;        // Every processor has it, unless it Lacks it.
}

class ProcessorItineraries;
def NoItineraries : ProcessorItineraries;

// What -mcpu=name turns on.
class Processor<string name, ProcessorItineraries itineraries, list<SubtargetFeature> features> {
  string Name = name;
  ProcessorItineraries ProcItin = itineraries;
  list<SubtargetFeature> Features = features;
  list<SubtargetFeature> Lacks = [];  // Usual features that it does not have.
}

// A condition on the subtarget: an expression over features, IsPic and PointerBits. One bare name
// that no SubtargetFeature has declares a feature of that name.
class Predicate<string condition> {
  string CondString = condition;
}

// A function that any expression can call by the name of its def. It sees only its parameters, the
// features and the facts: def isByte : Function<["x"], [{ x >= 0 && x < 256 }]>;
class Function<list<string> parameters, code body> {
  list<string> Parameters = parameters;
  code Body = body;
}

class Requires<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

def IsPIC : Predicate<"IsPic">;
def IsStatic : Predicate<"!IsPic">;
