/* B3LYP for water from a program's own shells and orbitals: the energy, the potential, the gradient and the
 * kernel. Then a functional of the program's own, and an error. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <xc_integrate.h>

enum { ATOMS = 3, FUNCTIONS = 7, ORBITALS = 5 };

static const int atomic_numbers[ATOMS] = {8, 1, 1};
static const double positions_bohr[ATOMS][3] = {{0, 0, 0.2}, {0, 1.4, -0.9}, {0.1, -1.5, -0.9}};

/* STO-3G, from Hehre, Stewart and Pople, J. Chem. Phys. 51, 2657 (1969). */
static const int shell_counts[ATOMS] = {3, 1, 1};
static const int angular_momenta[] = {0, 0, 1, 0, 0};
static const int harmonics[] = {XCI_HARMONICS_SPHERICAL, XCI_HARMONICS_SPHERICAL, XCI_HARMONICS_SPHERICAL,
                                XCI_HARMONICS_SPHERICAL, XCI_HARMONICS_SPHERICAL};
static const int primitive_counts[] = {3, 3, 3, 3, 3};
static const double exponents[][3] = {
    {130.70932, 23.808861, 6.4436083},   {5.0331513, 1.1695961, 0.380389}, {5.0331513, 1.1695961, 0.380389},
    {3.42525091, 0.62391373, 0.1688554}, {3.42525091, 0.62391373, 0.1688554}};
static const double coefficients[][3] = {
    {0.15432897, 0.53532814, 0.44463454}, {-0.09996723, 0.39951283, 0.70011547},
    {0.15591627, 0.60768372, 0.39195739}, {0.15432897, 0.53532814, 0.44463454},
    {0.15432897, 0.53532814, 0.44463454}};

/* The occupied orbitals, rounded. */
static const double orbitals[ORBITALS][FUNCTIONS] = {
    {0.99, 0.03, 0, 0, 0, -0.01, -0.01},  {-0.23, 0.83, 0, 0, -0.13, 0.16, 0.15},
    {0, 0, 0, 0.61, 0, 0.45, -0.44},      {-0.10, 0.54, 0, 0, 0.78, -0.28, -0.28},
    {0, 0, 1, 0, 0, 0, 0}};
static const double occupations[ORBITALS] = {2, 2, 2, 2, 2};

static void check(XciStatus status) {
    if (status != XCI_STATUS_OK) {
        fprintf(stderr, "error: %s\n", xci_error_message());
        exit(EXIT_FAILURE);
    }
}

/* Slater's X-alpha exchange, for a restricted density and no kernel. With Libxc, call xc_lda_exc_vxc here. */
static int x_alpha(const XciPoints *points, void *context) {
    const double alpha = *(const double *)context;
    if (points->spin_count != 1 || points->v2rho2) return 1;
    for (int point = 0; point < points->count; point++) {
        points->vrho[point] = -1.5 * alpha * cbrt(3 / acos(-1) * points->rho[point]);
        points->zk[point] = 0.75 * points->vrho[point];
    }
    return 0;
}

static XciIntegrator *make_integrator(void) {
    XciMolecule *molecule;
    XciBasis *basis;
    XciSettings *settings;
    XciIntegrator *integrator;
    check(xci_molecule_new(ATOMS, atomic_numbers, *positions_bohr, NULL, &molecule));
    check(xci_basis_new(ATOMS, shell_counts, angular_momenta, harmonics, primitive_counts, *exponents,
                        *coefficients, XCI_PRIMITIVES_NORMALISED, &basis));
    check(xci_settings_new(&settings));
    check(xci_settings_set_grid(settings, "pyscf-3", NULL, "none", NULL, NULL));
    check(xci_settings_set_convention(settings, XCI_CONVENTION_PYSCF));
    check(xci_integrator_new(molecule, basis, settings, &integrator));
    xci_settings_free(settings);
    xci_basis_free(basis);
    xci_molecule_free(molecule);
    return integrator;
}

int main(void) {
    XciIntegrator *integrator = make_integrator();
    XciDensity *density;
    check(xci_density_from_orbitals(FUNCTIONS, ORBITALS, 1, *orbitals, occupations, &density));

    XciFunctional *b3lyp;
    XciFunctionalInfo info;
    check(xci_functional_new("b3lyp", &b3lyp));
    check(xci_functional_describe(b3lyp, &info));
    printf("exact-exchange %.10f\n", info.long_range_exchange);

    XciIntegrals integrals;
    double vxc[FUNCTIONS][FUNCTIONS];
    check(xci_exc_vxc(integrator, b3lyp, density, &integrals, *vxc));
    printf("electrons %.10f\nexc %.10f\nvxc %.10f\n", integrals.electrons, integrals.exc, vxc[3][5]);

    double gradient[ATOMS][3];
    check(xci_gradient(integrator, b3lyp, density, XCI_GRID_MOVING, *gradient));
    printf("gradient %.10f\n", gradient[1][2]);

    XciKernel *kernel;
    double trial[FUNCTIONS][FUNCTIONS] = {{0}}, change[FUNCTIONS][FUNCTIONS];
    trial[3][5] = 1;
    check(xci_kernel_new(integrator, b3lyp, density, XCI_KERNEL_DIRECT, &kernel));
    check(xci_kernel_contract(integrator, kernel, 1, *trial, *change));
    printf("kernel %.10f\n", change[3][5]);

    XciFunctional *own;
    double alpha = 0.7;
    check(xci_functional_from_callback(XCI_FAMILY_LDA, x_alpha, &alpha, &own));
    check(xci_exc_vxc(integrator, own, density, &integrals, *vxc));
    printf("x-alpha %.10f\n", integrals.exc);

    XciFunctional *misspelt = NULL;
    const XciStatus status = xci_functional_new("b3lip", &misspelt);
    printf("refusal %d %s\n", (int)status, xci_error_message());

    xci_functional_free(own);
    xci_kernel_free(kernel);
    xci_functional_free(b3lyp);
    xci_density_free(density);
    xci_integrator_free(integrator);
    return EXIT_SUCCESS;
}
