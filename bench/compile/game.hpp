#pragma once

// What the game_*.cpp programs have in common: 40 components of two floats, 10 kinds of 6 of them,
// and 40 systems that each write one and read two.

// clang-format off
#define FOR_EACH_COMPONENT(X)                                                                      \
    X(C0) X(C1) X(C2) X(C3) X(C4) X(C5) X(C6) X(C7) X(C8) X(C9)                                    \
    X(C10) X(C11) X(C12) X(C13) X(C14) X(C15) X(C16) X(C17) X(C18) X(C19)                          \
    X(C20) X(C21) X(C22) X(C23) X(C24) X(C25) X(C26) X(C27) X(C28) X(C29)                          \
    X(C30) X(C31) X(C32) X(C33) X(C34) X(C35) X(C36) X(C37) X(C38) X(C39)

#define FOR_EACH_KIND(X)                                                                           \
    X(K0, C0, C1, C2, C3, C4, C5) X(K1, C4, C5, C6, C7, C8, C9)                                    \
    X(K2, C8, C9, C10, C11, C12, C13) X(K3, C12, C13, C14, C15, C16, C17)                          \
    X(K4, C16, C17, C18, C19, C20, C21) X(K5, C20, C21, C22, C23, C24, C25)                        \
    X(K6, C24, C25, C26, C27, C28, C29) X(K7, C28, C29, C30, C31, C32, C33)                        \
    X(K8, C32, C33, C34, C35, C36, C37) X(K9, C36, C37, C38, C39, C0, C1)

#define FOR_EACH_SYSTEM(X)                                                                         \
    X(C0, C1, C2) X(C1, C2, C3) X(C2, C3, C4) X(C3, C4, C5)                                        \
    X(C4, C5, C6) X(C5, C6, C7) X(C6, C7, C8) X(C7, C8, C9)                                        \
    X(C8, C9, C10) X(C9, C10, C11) X(C10, C11, C12) X(C11, C12, C13)                               \
    X(C12, C13, C14) X(C13, C14, C15) X(C14, C15, C16) X(C15, C16, C17)                            \
    X(C16, C17, C18) X(C17, C18, C19) X(C18, C19, C20) X(C19, C20, C21)                            \
    X(C20, C21, C22) X(C21, C22, C23) X(C22, C23, C24) X(C23, C24, C25)                            \
    X(C24, C25, C26) X(C25, C26, C27) X(C26, C27, C28) X(C27, C28, C29)                            \
    X(C28, C29, C30) X(C29, C30, C31) X(C30, C31, C32) X(C31, C32, C33)                            \
    X(C32, C33, C34) X(C33, C34, C35) X(C34, C35, C36) X(C35, C36, C37)                            \
    X(C36, C37, C38) X(C37, C38, C39) X(C38, C39, C0) X(C39, C0, C1)
// clang-format on

#define COMPONENT(Name)                                                                            \
    struct Name {                                                                                  \
        float x, y;                                                                                \
    };
FOR_EACH_COMPONENT(COMPONENT)

#define STEP(A, B, C) [](A& a, const B& b, const C& c) { a = {a.x + b.x * c.x, a.y + b.y * c.y}; }
