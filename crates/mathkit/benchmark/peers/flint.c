/* Root counting modulo a prime with FLINT: the degree of gcd(f, x^p - x), for deg f >= 2. */
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <stdint.h>

#if __FLINT_VERSION < 3
#error "FLINT 3 is needed: older versions are much slower"
#endif

uint64_t peer_count_roots(const __int128 *coefficients, size_t len, uint64_t prime) {
    nmod_poly_t f, inverse, power;
    nmod_poly_init2(f, prime, len);
    nmod_poly_init_mod(inverse, f->mod);
    nmod_poly_init_mod(power, f->mod);
    for (size_t i = 0; i < len; i++) nmod_poly_set_coeff_ui(f, i, nmod_set_si((int64_t)coefficients[i], f->mod));

    nmod_poly_make_monic(f, f);
    nmod_poly_reverse(inverse, f, f->length);
    nmod_poly_inv_series(inverse, inverse, f->length);
    nmod_poly_powmod_x_ui_preinv(power, prime, f, inverse);
    nmod_poly_set_coeff_ui(power, 1, nmod_sub(nmod_poly_get_coeff_ui(power, 1), 1, f->mod));
    nmod_poly_gcd(power, f, power);
    uint64_t count = nmod_poly_degree(power);

    nmod_poly_clear(f);
    nmod_poly_clear(inverse);
    nmod_poly_clear(power);
    return count;
}
