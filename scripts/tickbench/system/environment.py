"""The variables that the programs which we start inherit from us."""

import os
import sys

# Snakemake caps thread pools through the first six; the rest would add flags unseen.
_HIDDEN_VARIABLES = {
    "GOTO_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "NODE_OPTIONS",
}
# A git hook gets these. They would lead any git that we or a build start to the user's repository.
_OF_A_REPOSITORY = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_AUTHOR_DATE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NAMESPACE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
}


def inherited_environment() -> dict[str, str]:
    kept = os.environ.keys() - _HIDDEN_VARIABLES - _OF_A_REPOSITORY
    # A JVM decodes paths by the locale, and no flag changes that. Under C, or a locale that is
    # not installed, Python takes them for UTF-8 and the JVM for ASCII.
    in_utf8 = sys.platform == "linux" and sys.getfilesystemencoding() == "utf-8"
    return {key: os.environ[key] for key in kept} | ({"LC_ALL": "C.UTF-8"} if in_utf8 else {})
