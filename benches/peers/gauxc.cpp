// A C interface to GauXC's restricted Exc + Vxc build on its fine grid, for times.py to call through ctypes.
#include <Eigen/Core>
#include <algorithm>
#include <gauxc/molecular_weights.hpp>
#include <gauxc/molgrid/defaults.hpp>
#include <gauxc/xc_integrator.hpp>
#include <gauxc/xc_integrator/impl.hpp>
#include <gauxc/xc_integrator/integrator_factory.hpp>
#include <memory>

namespace {
using Integrator = GauXC::XCIntegrator<Eigen::MatrixXd>;
constexpr auto HOST = GauXC::ExecutionSpace::Host;

GauXC::Molecule molecule;
GauXC::BasisSet<double> basis;
std::shared_ptr<Integrator> integrator;
} // namespace

extern "C" {
void clear() {
    molecule.clear();
    basis.clear();
}

void add_atom(int number, const double *bohr) {
    molecule.emplace_back(GauXC::AtomicNumber(number), bohr[0], bohr[1], bohr[2]);
}

// On the latest atom. A Cartesian p shell has PySCF's order.
void add_shell(int degree, int count, const double *exponents, const double *coefficients) {
    GauXC::Shell<double>::prim_array own_exponents{}, own_coefficients{};
    std::copy_n(exponents, count, own_exponents.begin());
    std::copy_n(coefficients, count, own_coefficients.begin());
    const auto &atom = molecule.back();
    basis.emplace_back(GauXC::PrimSize(count), GauXC::AngularMomentum(degree), GauXC::SphericalType(degree >= 2),
                       own_exponents, own_coefficients, GauXC::Shell<double>::cart_array{atom.x, atom.y, atom.z});
}

// Shows each task to `take_task`: its points, its functions, and the positions and weights.
void set_up(const char *name, double shell_tolerance, void take_task(int, int, const double *, const double *)) {
    for (auto &shell : basis) shell.set_shell_tolerance(shell_tolerance);
    const auto grid = GauXC::MolGridFactory::create_default_molgrid(
        molecule, GauXC::PruningScheme::Robust, GauXC::BatchSize(512), GauXC::RadialQuad::MuraKnowles,
        GauXC::AtomicGridSizeDefault::FineGrid);
    auto tasks = GauXC::LoadBalancerFactory(HOST, "Default")
                     .get_shared_instance(GauXC::RuntimeEnvironment(), molecule, grid, basis);
    GauXC::MolecularWeightsFactory(HOST, "Default", {}).get_instance().modify_weights(*tasks);
    for (const auto &task : tasks->get_tasks())
        take_task(task.points.size(), task.bfn_screening.nbe, task.points[0].data(), task.weights.data());
    const auto functional = std::make_shared<GauXC::functional_type>(
        ExchCXX::Backend::builtin, ExchCXX::functional_map.value(name), ExchCXX::Spin::Unpolarized);
    integrator = GauXC::XCIntegratorFactory<Eigen::MatrixXd>(HOST, "Replicated", "Default", "Default", "Default")
                     .get_shared_instance(functional, tasks);
}

void build(const double *alpha_density, double *vxc) {
    using Eigen::Map, Eigen::MatrixXd;
    const int size = basis.nbf();
    const MatrixXd density = Map<const MatrixXd>(alpha_density, size, size);
    Map<MatrixXd>(vxc, size, size) = std::get<1>(integrator->eval_exc_vxc(density));
}
}
