def page(modules: set[str], lessons: set[str]) -> str:
    return ""
