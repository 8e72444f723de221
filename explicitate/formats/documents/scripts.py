"""Raised and lowered figures, which must not read as part of the number or unit beside them."""

_FIGURES = "0123456789+-−–"
_SHIFTS = {
    "sup": str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"),
    "sub": str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋"),
}


def script_of(name: str) -> str:
    """The script that a tag, or an alignment in CSS or Word, sets: "sup", "sub" or none."""
    return name[:3] if name in {"sup", "super", "superscript", "sub", "subscript"} else ""


def shifted(text: str, script: str) -> str:
    """As in "10⁶" and "CO₂". The length is kept, and so are letters, as in "1st" and "Mme"."""
    return text.translate(_SHIFTS[script]) if script else text
