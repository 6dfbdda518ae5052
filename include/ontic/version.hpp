#pragma once

// The build reads the three numbers from here.
#define ONTIC_VERSION_MAJOR 0
#define ONTIC_VERSION_MINOR 2
#define ONTIC_VERSION_PATCH 0

/// One number to compare in an `#if`: 1.2.3 is 10203.
#define ONTIC_VERSION                                                                              \
    (ONTIC_VERSION_MAJOR * 10000 + ONTIC_VERSION_MINOR * 100 + ONTIC_VERSION_PATCH)

#define ONTIC_DETAIL_QUOTE(text) #text
#define ONTIC_DETAIL_TEXT(macro) ONTIC_DETAIL_QUOTE(macro)

/// Such as "1.2.3".
#define ONTIC_VERSION_STRING                                                                       \
    ONTIC_DETAIL_TEXT(ONTIC_VERSION_MAJOR)                                                         \
    "." ONTIC_DETAIL_TEXT(ONTIC_VERSION_MINOR) "." ONTIC_DETAIL_TEXT(ONTIC_VERSION_PATCH)
