! B3LYP for water from a named basis set and a density matrix: the energy, the potential, the gradient and the
! kernel. Then a functional of the program's own, and an error.
module own_functional
  use, intrinsic :: iso_c_binding
  use xc_integrate
  implicit none
contains
  !> Slater's X-alpha exchange, for a restricted density and no kernel. With Libxc, call xc_f03_lda_exc_vxc here.
  integer(c_int) function x_alpha(points, context) bind(c)
    type(xci_points), intent(in) :: points
    type(c_ptr), value :: context
    real(c_double), pointer :: alpha, rho(:), zk(:), vrho(:)
    x_alpha = 1
    if (points%spin_count /= 1 .or. c_associated(points%v2rho2)) return
    call c_f_pointer(context, alpha)
    call c_f_pointer(points%rho, rho, [points%count])
    call c_f_pointer(points%zk, zk, [points%count])
    call c_f_pointer(points%vrho, vrho, [points%count])
    vrho = -1.5d0*alpha*(3/acos(-1d0)*rho)**(1d0/3)
    zk = 0.75d0*vrho
    x_alpha = 0
  end function
end module

program water
  use, intrinsic :: iso_c_binding
  use own_functional
  use xc_integrate
  implicit none
  integer, parameter :: atoms = 3, n = 7
  character(len=*), parameter :: line = "(a, f16.10)"
  real(c_double), parameter :: positions_bohr(3, atoms) = reshape([0, 0, 2, 0, 14, -9, 1, -15, -9], [3, atoms])/1d1
  ! The occupied orbitals, rounded.
  real(c_double), parameter :: orbitals(n, 5) = reshape([99, 3, 0, 0, 0, -1, -1, -23, 83, 0, 0, -13, 16, 15, &
    0, 0, 0, 61, 0, 45, -44, -10, 54, 0, 0, 78, -28, -28, 0, 0, 100, 0, 0, 0, 0], [n, 5])/1d2

  type(xci_integrator) :: integrator
  type(xci_density) :: density
  type(xci_functional) :: b3lyp, own, misspelt
  type(xci_functional_info) :: info
  type(xci_integrals) :: integrals
  type(xci_kernel) :: kernel
  real(c_double) :: vxc(n, n), gradient(3, atoms), trial(n, n), change(n, n), exc(1)
  real(c_double), target :: alpha = 0.7d0
  integer :: status

  integrator = make_integrator()
  call check(xci_density_from_matrices(n, 1, 2*matmul(orbitals, transpose(orbitals)), density))

  call check(xci_functional_new("b3lyp", b3lyp))
  call check(xci_functional_describe(b3lyp, info))
  print line, "exact-exchange", info%long_range_exchange

  call check(xci_exc_vxc(integrator, b3lyp, density, integrals, vxc))
  call check(xci_energies(integrator, 1, [b3lyp], density, exc))
  print line, "electrons", integrals%electrons, "exc", exc(1), "vxc", vxc(6, 4)

  call check(xci_gradient(integrator, b3lyp, density, XCI_GRID_MOVING, gradient))
  print line, "gradient", gradient(3, 2)

  trial = 0
  trial(6, 4) = 1
  call check(xci_kernel_new(integrator, b3lyp, density, XCI_KERNEL_DIRECT, kernel))
  call check(xci_kernel_contract(integrator, kernel, 1, trial, change))
  print line, "kernel", change(6, 4)

  call check(xci_functional_from_callback(XCI_FAMILY_LDA, x_alpha, c_loc(alpha), own))
  call check(xci_exc_vxc(integrator, own, density, integrals, vxc))
  print line, "x-alpha", integrals%exc

  status = xci_functional_new("b3lip", misspelt)
  print "(a, 1x, i0, 1x, a)", "refusal", status, xci_error_message()

  call xci_functional_free(own)
  call xci_kernel_free(kernel)
  call xci_functional_free(b3lyp)
  call xci_density_free(density)
  call xci_integrator_free(integrator)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= XCI_STATUS_OK) then
      print *, "error: ", xci_error_message()
      error stop 1
    end if
  end subroutine

  type(xci_integrator) function make_integrator()
    type(xci_molecule) :: molecule
    type(xci_basis) :: basis
    type(xci_settings) :: settings
    call check(xci_molecule_new(atoms, [8, 1, 1], positions_bohr, molecule=molecule))
    call check(xci_basis_load(molecule, "sto-3g", XCI_HARMONICS_OF_SET, basis))
    call check(xci_settings_new(settings))
    call check(xci_settings_set_grid(settings, "pyscf-3", pruning="none"))
    call check(xci_integrator_new(molecule, basis, settings, make_integrator))
    call xci_settings_free(settings)
    call xci_basis_free(basis)
    call xci_molecule_free(molecule)
  end function
end program
