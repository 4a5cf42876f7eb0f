/* Roots, logarithms and factors with PARI, by its word-sized functions where it has them. */
#include <pari/pari.h>
#include <stdint.h>

/* Starts PARI if need be, and returns the top of its stack. */
static pari_sp enter(void) {
    static int started;
    if (!started) pari_init_opts(1 << 28, 0, INIT_DFTm);
    started = 1;
    return avma;
}

/* Each coefficient fits 64 bits. */
static GEN polynomial(const __int128 *coefficients, size_t len, uint64_t prime) {
    GEN f = cgetg(len + 2, t_VECSMALL);
    f[1] = evalvarn(0);
    for (size_t i = 0; i < len; i++) f[i + 2] = umodsu((int64_t)coefficients[i], prime);
    return Flx_renormalize(f, len + 2);
}

uint64_t peer_count_roots(const __int128 *coefficients, size_t len, uint64_t prime) {
    pari_sp top = enter();
    GEN f = polynomial(coefficients, len, prime);
    return gc_ulong(top, degpol(f) < 0 ? prime : (uint64_t)Flx_nbroots(f, prime));
}

uint64_t peer_sum_of_roots(const __int128 *coefficients, size_t len, uint64_t prime) {
    pari_sp top = enter();
    return gc_ulong(top, zv_sum(Flx_roots(polynomial(coefficients, len, prime), prime)));
}

/* The smaller root, or UINT64_MAX for none. */
uint64_t peer_sqrt_mod(uint64_t value, uint64_t prime) {
    enter();
    return Fl_sqrt(value, prime);
}

/* For a target that has a logarithm. */
uint64_t peer_discrete_log(uint64_t base, uint64_t target, uint64_t modulus) {
    pari_sp top = enter();
    return gc_ulong(top, itou(znlog(utoi(target), mkintmodu(base, modulus), NULL)));
}

/* The low word of the least prime factor of high * 2^64 + low. */
uint64_t peer_least_factor(uint64_t high, uint64_t low) {
    pari_sp top = enter();
    return gc_ulong(top, mod2BIL(gcoeff(Z_factor(uutoi(high, low)), 1, 1)));
}
