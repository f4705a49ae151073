include "toy.td"

def MULH : AluRR<0x80, "mulh", mulhs> { let AllowedWarnings = ["shadowed-patern"]; } // error: pattern
