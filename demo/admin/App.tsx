import DnsIcon from '@mui/icons-material/Dns';
import PeopleIcon from '@mui/icons-material/People';
import ReceiptIcon from '@mui/icons-material/Receipt';
import { Button } from '@mui/material';
import simpleRestProvider from 'ra-data-simple-rest';
import { Admin, AppBar, Layout, Menu, Resource, TitlePortal, type LayoutProps } from 'react-admin';
import { CustomerActions, CustomerEdit, CustomerList } from './customers';
import { OrderActions, OrderList } from './orders';

const dataProvider = simpleRestProvider('/api');

export const App = () => (
  <pling-surface
    app="admin"
    expose="customers.list customers.search customers.edit orders.list orders.search orders.delete page.next"
    record-limit="3"
  >
    <Admin dataProvider={dataProvider} layout={AppLayout} title="Wholesale" disableTelemetry>
      <Resource name="customers" icon={PeopleIcon} list={CustomerList} edit={CustomerEdit} />
      <Resource name="orders" icon={ReceiptIcon} list={OrderList} />
    </Admin>
    <CustomerActions />
    <OrderActions />
    <pling-declare select=".ra-confirm" step="confirm" />
    <pling-declare select=".RaNotification-error" feedback="error" />
    <pling-declare
      select=".MuiPaginationItem-previousNext[aria-label*=next]"
      action="page.next"
      description="Next page"
      effect="read"
    />
    <pling-approval />
  </pling-surface>
);

const AppLayout = (props: LayoutProps) => <Layout {...props} appBar={TopBar} menu={AppMenu} />;

const TopBar = () => (
  <AppBar>
    <TitlePortal />
    <Button color="inherit" href="/backend" target="_blank" startIcon={<DnsIcon />}>
      Back end
    </Button>
  </AppBar>
);

const AppMenu = () => (
  <Menu>
    <Menu.ResourceItem
      name="customers"
      data-pling-action="customers.list"
      data-pling-description="Show customers"
      data-pling-effect="read"
      data-pling-offers="customers.search customers.edit"
    />
    <Menu.ResourceItem
      name="orders"
      data-pling-action="orders.list"
      data-pling-description="Show orders"
      data-pling-effect="read"
      data-pling-offers="orders.search orders.delete"
    />
  </Menu>
);
